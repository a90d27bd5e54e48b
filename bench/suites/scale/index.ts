// npm run bench -- scale. It needs Chromium. BENCH_RUNS sets the size, and BENCH_DATABASE_URL an empty PostgreSQL.

import assert from 'node:assert/strict';
import { drive } from '@/bench/load';
import { startProduct } from '@/bench/product';
import { type Workload, workloads } from '@/bench/workloads';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { Trigger } from '@/lib/services/runs/schema';
import { DAY_MS } from '@/lib/time';
import { client } from '@/tests/support/client';
import { ask, line, node, set } from '@/tests/support/flows';
import { measureInBrowser, type Product } from '../studio';
import { openFiller, type Share } from './fill';
import { measurePages } from './pages';
import { compareWithEmpty } from './throughput';

const RUNS = Number(process.env.BENCH_RUNS ?? 1_000_000);
const [WAITING, WORKSPACES] = [Math.ceil(RUNS / 100), Math.ceil(RUNS / 1000)];
const [DAYS, CLIENTS] = [30, 16];

type Api = ReturnType<typeof client>;
type Mix = Record<'one' | 'twenty' | 'model' | 'agent', Workload>;

/** Makes a real run of each kind, and gives the large workspace's shares, nine for each small workspace's one. */
async function sample(api: Api, workspaceId: string, { one, twenty, model, agent }: Mix) {
  const real = async (file: WorkflowFile, name: string): Promise<Share> => ({
    ...(await api.runOnce({ ...file, name }, { n: 1 })),
    workspaceId,
  });
  const [busy, quiet] = [await real(one.workflow, one.title), await real(one.workflow, 'Seldom used')];
  const [asking, prompting] = [await real(line([ask('ok')]), 'Approved'), await real(model.workflow, model.title)];
  await api.decide(asking, 'approve');
  const percentages: [Share, Trigger, number][] = [
    [busy, 'api', 45],
    [busy, 'webhook', 10],
    [await real(twenty.workflow, twenty.title), 'schedule', 10],
    [prompting, 'api', 20],
    [await real(agent.workflow, agent.title), 'openai', 5],
    [asking, 'webhook', 5],
    [await real(line([set('a', '{{ $json.absent.name }}')]), 'Failing'), 'api', 5],
  ];
  const shares = percentages.flatMap(([share, trigger, percent]) =>
    Array.from({ length: Math.ceil((9 * WORKSPACES * percent) / 100) }, () => ({ ...share, trigger })),
  );
  return { busy, quiet, prompting, shares: [...shares, { ...quiet, trigger: 'form' as const }] };
}

/** Half wait for a person and half for a time. Gives one that waits for a person. */
async function leaveWaiting(api: Api, product: Product, headers: Record<string, string>): Promise<{ id: string }> {
  let id = '';
  for (const step of [node('pause', 'wait', { seconds: 86_400 }), ask('ok')]) {
    const path = `/api/v1/workflows/${await api.publish(line([step], { name: `Waits at ${step.id}` }))}/runs?wait=60`;
    const enough = new AbortController();
    let begun = 0;
    function check(text: string) {
      const run = JSON.parse(text);
      assert.equal(run.status, 'waiting', text);
      id = run.id;
    }
    function exchange() {
      if (++begun >= WAITING / 2) enough.abort();
      return { body: '{"input":{}}', check };
    }
    await drive({ origin: product.origin, path, headers }, exchange, CLIENTS, enough.signal);
  }
  return { id };
}

export async function measureScale(modelHost: string, seconds: number): Promise<void> {
  const mix = workloads(modelHost) as Mix;
  const product = await startProduct(modelHost, { DATABASE_URL: process.env.BENCH_DATABASE_URL ?? '' });
  await measureInBrowser(product, async (page, _, report) => {
    const made = await page.request.post('/api/v1/keys', {
      data: { name: 'Scale' },
      headers: { origin: product.origin },
    });
    const headers = { authorization: `Bearer ${(await made.json()).key}`, 'content-type': 'application/json' };
    const api = client(() => product.origin, headers);
    const workspace: string = (await api.ok('GET', '/me')).workspace.id;
    await page.goto('about:blank');
    const { busy, quiet, prompting, shares } = await sample(api, workspace, mix);
    const model = { provider: 'generic-url', baseUrl: `http://${modelHost}/v1`, model: 'instant' };
    const store = await api.ok('POST', '/stores', { name: 'Manuals', model });

    const now = Date.now();
    const filler = await openFiller(product.settings);
    const small = await filler.copyWorkspace(prompting, WORKSPACES);
    const period = { since: now - DAYS * DAY_MS, until: now - 60_000 };
    await filler.addConversations(busy, quiet, Math.ceil(RUNS / 5), period);
    await filler.addAuditEvents(workspace, Math.ceil(RUNS / 2), period);
    await filler.copyRuns([...shares, ...small], RUNS, period);
    const waiting = await leaveWaiting(api, product, headers);
    for (const rows of [
      '"Workspace"',
      '"Run"',
      `"Run" WHERE "status" = 'waiting'`,
      '"JournalSegment"',
      '"LedgerEntry"',
      '"Approval"',
      '"Conversation"',
      '"AuditEvent"',
    ]) {
      const [row] = await filler.sql.query<{ count: number }>(`SELECT COUNT(*) AS "count" FROM ${rows}`, []);
      report(`Rows of ${rows.replaceAll('"', '')}`, row?.count ?? 0);
    }
    report('Filling, s', (Date.now() - now) / 1000);

    const began = performance.now();
    await product.restart();
    assert.equal((await api.run(busy.workflowId, { n: 1 })).status, 'succeeded');
    report('From SIGTERM to the first run after the restart, ms', performance.now() - began, 3000);
    const target = { origin: product.origin, headers, path: `/api/v1/workflows/${busy.workflowId}/runs?wait=60` };
    await compareWithEmpty({ product, target }, filler.sql, mix.one, (seconds * 2) / 3, report).finally(filler.close);

    const [old] = (
      await api.ok('GET', `/runs?workflowId=${prompting.workflowId}&until=${new Date(now - DAY_MS).toISOString()}`)
    ).items;
    const places = {
      workspace,
      busy: busy.workflowId,
      quiet: quiet.workflowId,
      run: old.id,
      waiting: waiting.id,
      store: store.id,
    };
    await measurePages(page, product.origin, places, report);
    assert.equal((await api.decide(waiting, 'approve')).status, 'succeeded');
  });
}
