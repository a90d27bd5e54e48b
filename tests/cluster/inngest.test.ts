// Two server processes and the real Inngest server.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { client } from '../support/client';
import { lacking, startInstallation } from '../support/cluster';
import { ask, flow, get, line, node, post, set } from '../support/flows';
import { latch, outputOf, service } from '../support/scenario';
import { createWorkspace } from '../support/server-process';
import { until } from '../support/until';

const LIMIT = 2;
const lack = lacking('cluster');
if (lack) process.stderr.write(`Skipped "the real Inngest server", which ${lack}\n`);

describe.skipIf(lack)('the real Inngest server', { timeout: 90_000 }, () => {
  const overheard = [];
  let folder;
  let cluster;
  let api;

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'millrace-inngest-'));
    const settings = { MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_WORKSPACE_CONCURRENCY: String(LIMIT) };
    cluster = await startInstallation('cluster', { folder, settings, overhear: (body) => overheard.push(body) });
    api = await createWorkspace(cluster.settings, cluster.url);
  }, 120_000);

  afterAll(async () => {
    await cluster?.stop();
    rmSync(folder, { recursive: true });
  });

  const ended = (run, as = api) => until(() => as.settled(run).then((now) => now.endedAt && now), 'the end', 60_000);

  /** Inngest keeps an answer for some seconds under its URL, so each question has a new one. */
  async function fromInngest(path, query = {}) {
    const headers = { authorization: `Bearer ${cluster.settings.INNGEST_SIGNING_KEY}` };
    const url = `${cluster.inngest.url}/v1${path}?${new URLSearchParams({ ...query, at: Date.now() })}`;
    return (await (await fetch(url, { headers })).json()).data ?? [];
  }

  /** The functions that Inngest has started for a run. */
  async function functionsOf(run) {
    const events = await fromInngest('/events', { name: 'millrace/run.due', limit: 50 });
    const own = events.filter(({ data }) => data.runId === run.id);
    return (await Promise.all(own.map(({ internal_id }) => fromInngest(`/events/${internal_id}/runs`)))).flat();
  }

  const functionWaits = (run) =>
    until(async () => {
      const jobs = await Promise.all((await functionsOf(run)).map(({ run_id }) => fromInngest(`/runs/${run_id}/jobs`)));
      return JSON.stringify(jobs).includes('"opcode":"WaitForEvent"');
    }, 'the function to wait');

  const functionsEnd = (run) =>
    until(async () => {
      const functions = await functionsOf(run);
      return functions.length > 0 && functions.every(({ status }) => status === 'Completed');
    }, 'the function to end');

  const asking = flow([ask('ask'), set('done', 'approved')], 'begin>ask ask.approved>done');

  test('a queued run is delivered, and its function ends with it', async () => {
    const run = await api.begin(await api.publish(line([set('a', '{{ $json.n + 1 }}')])), { n: 1 });
    expect(run.status).toBe('queued');
    expect(outputOf(await ended(run))).toBe(2);
    await functionsEnd(run);
  });

  test('a function waits out a timer, and the run goes on no sooner', async () => {
    const run = await api.runOnce(line([node('pause', 'wait', { seconds: 6 }), set('done', 1)]));
    await functionWaits(run);
    const after = await ended(run);
    expect(outputOf(after)).toBe(1);
    expect(Date.parse(after.endedAt) - Date.parse(after.createdAt)).toBeGreaterThanOrEqual(6000);
  });

  test('a function waits for a person, and ends once they have decided', async () => {
    const run = await api.runOnce(asking);
    await functionWaits(run);
    expect(outputOf(await api.decide(run, 'approve'))).toBe('approved');
    await functionsEnd(run);
  });

  test('an approval given the instant the run waits is not missed', async () => {
    const id = await api.publish(asking);
    for (const start of [api.run, api.begin, api.run, api.begin]) {
      const run = await api.settled(await start(id));
      expect(outputOf(await api.decide(run, 'approve'))).toBe('approved');
    }
  });

  test('a workspace at its limit holds up its own runs, and not those of another', async () => {
    const held = latch();
    const slow = await service(() => held);
    const id = await api.publish(line([get('read', slow)]));
    const runs = await Promise.all(Array.from({ length: LIMIT + 2 }, () => api.begin(id)));
    await until(() => slow.calls.length >= LIMIT, 'the first runs');

    const other = await createWorkspace(cluster.settings, cluster.url);
    expect(outputOf(await ended(await other.begin(await other.publish(line([set('a', 1)]))), other))).toBe(1);
    expect(slow.calls).toHaveLength(LIMIT);
    held.open({});
    for (const run of runs) outputOf(await ended(run));
  });

  test('nothing but ids reaches Inngest, of a run’s input, approval, output or error', async () => {
    const secret = 'confidential';
    const refusing = await service(() => ({ status: 400, body: { secret } }));
    const nodes = [ask(`${secret}Step`, { prompt: '{{ $json.secret }}' }), get('read', refusing)];
    const workflow = flow(nodes, `begin>${secret}Step ${secret}Step.approved>read`, { name: secret });
    const run = await api.settled(await api.begin(await api.publish(workflow), { secret }));
    await functionWaits(run);
    expect((await api.decide(run, 'approve')).error.message).toContain(secret);
    await functionsEnd(run);

    const sent = overheard.flatMap((body) => JSON.parse(body || 'null') ?? []);
    const fields = new Set(sent.flatMap(({ data }) => Object.keys(data ?? {})));
    expect([...fields].sort()).toEqual(['advanced', 'ended', 'idleMs', 'kind', 'runId', 'workspaceId']);
    expect(overheard.join()).toContain(run.id);
    expect(overheard.join()).not.toContain(secret);
  });

  test('runs accepted while Inngest is down are delivered once it is back', async () => {
    const id = await api.publish(line([set('a', 1)]));
    await cluster.inngest.stop('SIGKILL');
    const runs = await Promise.all(Array.from({ length: 5 }, () => api.begin(id)));
    await cluster.inngest.start();
    for (const run of runs) expect(outputOf(await ended(run))).toBe(1);
  });

  test('the run of a killed process goes on in the other, which repeats its read and not its write', async () => {
    const [written, slow] = [await service(), await service((_, count) => (count === 1 ? latch() : {}))];
    const id = await api.publish(line([post('write', written), get('read', slow), set('done', 1)]));
    const [victim] = cluster.servers;
    const run = await client(() => victim.url, api.headers).ok('POST', `/workflows/${id}/runs?wait=0.01`, {});
    await until(() => slow.calls.length, 'the read');
    await victim.stop('SIGKILL');
    expect(outputOf(await ended(run))).toBe(1);
    expect([written.calls.length, slow.calls.length]).toEqual([1, 2]);
  });
});
