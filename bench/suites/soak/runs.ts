// What programs do to the server during the soak.
import assert from 'node:assert/strict';
import { textOf } from '@/bench/corpus';
import { checkRun } from '@/bench/load';
import { longHtml, longPdf, longSheet } from '@/bench/samples';
import { type Workload, workloads } from '@/bench/workloads';
import { createQueue } from '@/lib/platform/database/queue';
import type { client } from '@/tests/support/client';
import { ask, flow, line, node, set, withModel } from '@/tests/support/flows';

export type Api = ReturnType<typeof client>;

/** How often in a second, and the `n`th time, which checks its answers. */
export type Activity = [perSecond: number, act: (n: number) => Promise<unknown>];
export type Activities = Record<string, Activity>;

const SOURCES = 50;

export const modelAt = (host: string) => ({ provider: 'generic-url', baseUrl: `http://${host}/v1`, model: 'instant' });

export async function plainRuns(api: Api, modelHost: string): Promise<Activities> {
  const known = workloads(modelHost);
  async function running(name: string, perSecond: number): Promise<Activity> {
    const workload = known[name] as Workload;
    const id = await api.publish(workload.workflow);
    if (workload.cap) await api.ok('PUT', `/caps/${id}`, workload.cap);
    return [perSecond, async (n) => checkRun(workload, n, JSON.stringify(await api.run(id, workload.input(n))))];
  }
  const code = await api.publish(line([node('code', 'code', { code: 'console.log(args); return args.n * 2' })]));
  return {
    'one step': await running('one', 10),
    'twenty steps': await running('twenty', 3),
    'model calls': await running('capped', 3),
    'slow model calls': await running('slow', 1),
    agents: await running('agent', 1),
    loops: await running('loop', 0.5),
    code: [2, async (n) => assert.equal((await api.run(code, { n }, { 'idempotency-key': `${n}` })).output, n * 2)],
  };
}

export async function interruptedRuns(api: Api): Promise<Activities> {
  const asking = await api.publish(flow([ask('ask'), set('a', { v: '{{ begin.n }}' })], 'begin>ask ask.approved>a'));
  const pausing = await api.publish(line([node('pause', 'wait', { seconds: '{{ $json.seconds }}' })]));
  const failing = await api.publish(line([node('code', 'code', { code: 'throw new Error("No stock")' })]));
  const lastEvents = async (run: { id: string }) => (await api.send('GET', `/runs/${run.id}/events`)).text();
  return {
    approvals: [
      0.5,
      async (n) => assert.equal((await api.decide(await api.run(asking, { n }), 'approve')).output.v, n),
    ],
    timers: [1, async () => assert.match(await lastEvents(await api.begin(pausing, { seconds: 2 })), /"succeeded"/)],
    failures: [1, async () => assert.equal((await api.run(failing)).error.code, 'CODE_ERROR')],
    cancellations: [
      0.5,
      async (n) => {
        const run = await (n % 2 ? api.run(asking, { n }) : api.run(pausing, { seconds: 3600 }));
        await (await api.send('GET', `/runs/${run.id}/events`)).body?.cancel();
        await api.ok('POST', `/runs/${run.id}/cancel`);
        assert.equal((await api.settled(run)).status, 'cancelled');
      },
    ],
    refusals: [1, async (n) => assert.equal((await api.request('POST', `/workflows/wf_${n}/runs`, {})).status, 404)],
  };
}

export async function documentsAndDrafts(api: Api, embeddingHost: string): Promise<Activities> {
  const files = Object.entries({
    'a.pdf': longPdf(3),
    'a.html': longHtml(100),
    'a.xlsx': await longSheet('xlsx', 200),
  });
  const reading = await api.publish(line([node('read', 'read-document', { file: '{{ $json.file }}' })]));
  const storing = (config: object) =>
    api.publish(withModel(node('v', 'vector-store', { store: 'soak', ...config }), modelAt(embeddingHost)));
  const [inserting, searching] = [
    await storing({ operation: 'insert', documents: '{{ $json.documents }}' }),
    await storing({ topK: 5, keywordWeight: 0.5 }),
  ];
  // A source replaces itself, so the store stays one size.
  async function insert(n: number): Promise<void> {
    const documentOf = (at: number) => ({ source: `file ${n % SOURCES}`, text: textOf(n * 10 + at) });
    const run = await api.run(inserting, { documents: Array.from({ length: 10 }, (_, at) => documentOf(at)) });
    assert.equal(run.status, 'succeeded');
  }
  for (let n = 0; n < SOURCES; n++) await insert(n);
  const edited = await api.publish(line([set('a', { v: 0 })]));
  const inTurn = createQueue();
  async function revise(n: number): Promise<void> {
    await api.ok('PUT', `/workflows/${edited}`, line([set('a', { v: `{{ ${n} + 1 }}` })]));
    assert.equal((await api.ok('POST', `/workflows/${edited}/test-runs?wait=25`, {})).output.v, n + 1);
    await api.ok('POST', `/workflows/${edited}/publish`);
    assert.equal((await api.run(edited)).output.v, n + 1);
  }

  return {
    uploads: [
      0.3,
      async (n) => {
        const [name, bytes] = files[n % files.length] as [string, Uint8Array<ArrayBuffer>];
        const { output } = await api.run(reading, { file: (await api.upload(name, bytes)).id });
        assert.match(output.text, /Clause 2|Steel bolt/);
      },
    ],
    'knowledge inserts': [0.2, insert],
    'knowledge searches': [
      1,
      async (n) => assert.equal((await api.run(searching, { query: textOf(n, 8) })).output.matches.length, 5),
    ],
    'drafts published': [0.3, (n) => inTurn(() => revise(n))],
    listings: [0.5, (n) => api.ok('GET', ['/runs', '/workflows', '/approvals', '/usage'][n % 4] as string)],
  };
}
