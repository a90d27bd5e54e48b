// What is not a node: drafts, versions, imports, runs as they are read, files and commands.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { diff } from '@/lib/graph/diff';
import { catalogue } from '@/lib/nodes/catalogue';
import { app, end, start, template } from '@/tests/support/dify';
import { ask, line } from '@/tests/support/flows';
import { type Answer, type Case, of, succeeded, type Trial } from './case';
import { chain, noise, times, words } from './inputs';
import type { Stage } from './stage';
import { cli } from './ways-in';

const checked = <Result>(
  work: (n: number) => Promise<Result>,
  isRight: (answer: Result) => boolean,
  more?: Partial<Trial>,
): Trial => ({
  ...more,
  async act(n) {
    const answer = await work(n);
    return () => assert(isRight(answer), JSON.stringify(answer)?.slice(0, 300));
  },
});

/** `edited` gives the workflow with a change of its own for each repetition. */
const onDraft = (
  name: string,
  time: (path: string, edited: (n: number) => Answer, stage: Stage, size: number) => Trial | Promise<Trial>,
) =>
  of(name, 20, 'nodes', async (size, stage) => {
    const file = chain(size);
    return time(
      `/workflows/${await stage.api.publish(file)}`,
      (n) => ({ ...file, description: `Edit ${n}` }),
      stage,
      size,
    );
  });

const onRun = (name: string, time: (path: string, stage: Stage, size: number) => Trial) =>
  of(name, 20, 'steps', async (size, stage) =>
    time(`/runs/${(await stage.api.runOnce(chain(size), { message: 'Hello' })).id}`, stage, size),
  );

/** Gives a way to post the file as a form does. */
async function posting({ send, product }: Stage, path: string, name: string, content: string | Uint8Array) {
  const form = new FormData();
  form.set('file', new Blob([content as BlobPart]), name);
  const encoded = new Response(form);
  const headers = { ...product.headers, 'content-type': encoded.headers.get('content-type') as string };
  const body = new Uint8Array(await encoded.arrayBuffer());
  return async (): Promise<Answer> => JSON.parse(await send('POST', `/api/v1${path}`, body, headers));
}

const importing = (name: string, write: (size: number) => string) =>
  of(name, 20, 'nodes', async (size, stage) => {
    const text = write(size);
    const bare = () => (text.startsWith('{') ? JSON.parse(text) : parse(text));
    return checked(await posting(stage, '/imports', 'flow', text), ({ workflowId }) => /^wf_/.test(workflowId), {
      bare,
    });
  });

const command = (name: string, args: (path: string) => string[], printed: RegExp, syncs = 0) =>
  of(name, 20, 'nodes', (size, stage) => {
    const path = join(stage.folder, `${size}.json`);
    const before = (n: number) => writeFileSync(path, JSON.stringify(chain(size, `Pushed ${size}`, ` ${n}`)));
    return checked(
      () => cli(stage, ...args(path)),
      (text) => printed.test(text),
      { before, syncs, spawns: true },
    );
  });

export const featureCases: Case[] = [
  onDraft('workflow open', (path, _, { call }, size) =>
    checked(
      () => call('GET', path),
      ({ file }) => file.nodes.length > size,
      { syncs: 0 },
    ),
  ),
  onDraft('workflow save', (path, edited, { call }) =>
    checked(
      (n) => call('PUT', path, edited(n)),
      ({ hasChanges }) => hasChanges,
    ),
  ),
  onDraft('workflow check', (_, edited, { call }) =>
    checked(
      (n) => call('POST', '/checks', edited(n)),
      ({ problems }) => problems.length === 0,
      { syncs: 0 },
    ),
  ),
  onDraft('workflow publish', (path, edited, { call }) =>
    checked(
      () => call('POST', `${path}/publish`),
      ({ version }) => version > 1,
      { before: (n) => call('PUT', path, edited(n)) },
    ),
  ),
  onDraft('workflow export', (path, _, { call }) =>
    checked(
      () => call('GET', `${path}/export`),
      ({ omitted }) => omitted.length === 0,
      { syncs: 0 },
    ),
  ),
  // The browser compares what it has fetched, with this same function.
  onDraft('workflow diff', async (path, _, { call }, size) => {
    await call('PUT', path, chain(size, 'Flow', ' and more'));
    await call('POST', `${path}/publish`);
    async function compare() {
      const { items } = await call('GET', `${path}/versions`);
      const [after, before] = await Promise.all(items.map(({ id }: Answer) => call('GET', `/versions/${id}`)));
      return diff(before.file, after.file, catalogue);
    }
    return checked(compare, ({ nodes }) => nodes.length === size / 5, { syncs: 0 });
  }),
  importing('import millrace', (size) => JSON.stringify(chain(size))),
  importing('import dify', (size) => {
    const steps = times(size, (n) => [
      `t${n}`,
      template(`${words(8, n)} {{ a }}`, { a: n ? `t${n - 1}.output` : 'in.topic' }),
    ]);
    return app({
      in: start({ topic: 'text-input' }),
      ...Object.fromEntries(steps),
      out: end({ text: `t${size - 1}.output` }),
    });
  }),
  importing('import n8n', (size) => {
    const assignments = (n: number) => ({
      assignments: [{ name: 'note', type: 'string', value: `=${words(8, n)} {{ $json.note }}` }],
    });
    const steps = times(size, (n) => ({
      name: `Step ${n + 1}`,
      type: 'n8n-nodes-base.set',
      typeVersion: 3.4,
      parameters: { assignments: assignments(n) },
    }));
    const trigger = { name: 'Step 0', type: 'n8n-nodes-base.manualTrigger', typeVersion: 1, parameters: {} };
    const connections = times(size, (n) => [
      `Step ${n}`,
      { main: [[{ node: `Step ${n + 1}`, type: 'main', index: 0 }]] },
    ]);
    const nodes = [trigger, ...steps].map((entry, n) => ({ ...entry, position: [n * 200, 0] }));
    return JSON.stringify({ name: 'Imported', nodes, connections: Object.fromEntries(connections) });
  }),
  onRun('run view', (path, { call }, size) =>
    checked(
      () => Promise.all([call('GET', path), call('GET', `${path}/steps`), call('GET', `${path}/console`)]),
      ([, { items }]) => items.length > size,
      { syncs: 0 },
    ),
  ),
  onRun('run again', (path, { call }, size) =>
    checked(
      () => call('POST', `${path}/reruns?wait=60`, { from: `s${size / 2}` }),
      (run) => succeeded(run).text === `Hello in ${size}`,
    ),
  ),
  of('run list', 20, 'runs', async (size, { api, call, run }) => {
    const id = await api.publish(line([]));
    await Promise.all(times(size, () => run(id, {})));
    return checked(
      () => call('GET', `/runs?workflowId=${id}&limit=${size}`),
      ({ items }) => items.length === size,
      { syncs: 0 },
    );
  }),
  of('approvals list', 10, 'approvals', async (size, { api, call, run }) => {
    const id = await api.publish(line([ask('it', { prompt: words(30) })]));
    await Promise.all(times(size, () => run(id, {})));
    return checked(
      () => call('GET', `/approvals?limit=${size}`),
      ({ items }) => items.length === size,
      { syncs: 0 },
    );
  }),
  of('file upload', 500, 'KB', async (size, stage) =>
    checked(await posting(stage, '/files', 'a.bin', noise(size)), ({ bytes }) => bytes === size * 1000, { syncs: 3 }),
  ),
  of('file download', 500, 'KB', async (size, { upload, send }) => {
    const content = noise(size / 2).toString('hex');
    const id = await upload('a.txt', content);
    return checked(
      () => send('GET', `/api/v1/files/${id}`),
      (text) => text === content,
      { syncs: 0 },
    );
  }),
  command('cli help', () => ['--help'], /Usage/),
  command('cli check', (path) => ['check', '--offline', path], /./),
  command('cli push', (path) => ['push', path, '--publish'], /is live/, 2),
  command('cli workspace list', () => ['workspace', 'list'], /Tests/),
];
