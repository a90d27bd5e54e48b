// npm run bench -- usage. It needs Chromium. BENCH_CALLS sets the ledger's size, and BENCH_DATABASE_URL an empty PostgreSQL.

import { startProduct } from '@/bench/product';
import { openPlatform } from '@/lib/platform';
import type { Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { dayOf } from '@/lib/services/usage/days';
import { countRun, enterCall } from '@/lib/services/usage/ledger';
import type { UsageReport } from '@/lib/services/usage/schema';
import { withSumsMerged } from '@/lib/services/usage/sums';
import { DAY_MS } from '@/lib/time';
import { line, set } from '@/tests/support/flows';
import { measureInBrowser, opening } from './studio';

const CALLS = Number(process.env.BENCH_CALLS ?? 1_000_000);
const [DAYS, WORKFLOWS, PER_COMMIT, TIMES] = [30, 40, 5000, 5];
const MODELS = ['gpt-4o', 'gpt-4o-mini', 'o3', 'text-embedding-3-small'];
const TRIGGERS = ['api', 'chat', 'webhook'] as const;

/** Every workflow uses every model through every channel on every day. One call in 50,000 is to a rare model. */
function callAndRun(workspaceId: string, workflows: string[], n: number, time: number): Statement[] {
  const pick = <Item>(items: readonly Item[], stride: number) => items[Math.floor(n / stride) % items.length] as Item;
  const [workflowId, trigger] = [pick(workflows, 1), pick(TRIGGERS, WORKFLOWS)];
  const payer = { workspaceId, workflowId, runId: newId('run'), trigger, source: `${trigger}_${n % WORKFLOWS}` };
  const model = n % 50_000 === 0 ? 'rare' : pick(MODELS, WORKFLOWS * TRIGGERS.length);
  const charge = { inputTokens: 200 + (n % 900), outputTokens: n % 300, costNanos: 1000 * (n % 2000) };
  const call = { callId: newId('call'), step: 'ask', provider: 'openai', model, estimated: false, durationMs: 800 };
  return [
    ...enterCall(payer, { ...call, charge, time }),
    countRun({ ...payer, createdAt: time }, { runs: 1, failed: Number(n % 97 === 0), workMs: 900 }),
  ];
}

async function fillLedger(settings: Record<string, string>, workspaceId: string, workflows: string[], since: number) {
  const platform = await openPlatform(settings);
  const gap = (Date.now() - since) / CALLS;
  for (let first = 0; first < CALLS; first += PER_COMMIT) {
    const statements: Statement[] = [];
    for (let n = first; n < Math.min(first + PER_COMMIT, CALLS); n++)
      statements.push(...callAndRun(workspaceId, workflows, n, Math.ceil(since + n * gap)));
    await platform.database.sql.transact(withSumsMerged(statements));
  }
  await platform.close();
}

async function median(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  while (times.length < TIMES) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[TIMES >> 1] ?? Number.NaN;
}

export async function measureUsage(): Promise<void> {
  const product = await startProduct('', { DATABASE_URL: process.env.BENCH_DATABASE_URL ?? '' });
  await measureInBrowser(product, async (page, post, report) => {
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
    const get = (path: string) => fetch(`${product.origin}/api/v1${path}`, { headers: { cookie } });
    const workflows: string[] = [];
    while (workflows.length < WORKFLOWS)
      workflows.push((await post('/workflows', line([set('one', 1)], { name: `Flow ${workflows.length}` }))).id);
    const from = dayOf(Date.now() - (DAYS - 1) * DAY_MS);
    await page.goto('about:blank');
    await fillLedger(product.settings, (await (await get('/me')).json()).workspace.id, workflows, Date.parse(from));

    const read = async (path: string) => (await get(`/usage/${path}from=${from}`)).json();
    const { totals }: UsageReport = await read('report?');
    if (totals.calls !== CALLS) throw new Error(`The report has ${totals.calls} of ${CALLS} calls.`);
    report('Ledger rows', totals.calls);
    report('The report of 30 days, ms', await median(() => read('report?')));
    report('The newest 50 calls, ms', await median(() => read('calls?')));
    report('The calls of a rare model, ms', await median(() => read('calls?model=rare&')));
    report('Opening the dashboard, to its figures, ms', await opening(page, '/usage?period=30', '[aria-pressed]'), 500);
    report('Opening the dashboard, to its chart, ms', await opening(page, '/usage?period=30', '.recharts-bar'), 500);

    await page.goto('about:blank');
    const began = performance.now();
    report("The server's memory, MB", product.memoryMb());
    let [lines, mostMb] = [0, 0];
    for await (const chunk of (await get(`/usage/export?from=${from}`)).body as unknown as AsyncIterable<Uint8Array>) {
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
      mostMb = Math.max(mostMb, product.memoryMb());
    }
    if (lines !== CALLS + 1) throw new Error(`The export has ${lines - 1} of ${CALLS} calls.`);
    report('Exporting every call, ms', performance.now() - began);
    report('Its most during the export, MB', mostMb);
  });
}
