// Sets what the database holds against what callers were told and what the outside world saw.
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Sql } from '@/lib/platform/database';
import type { Order } from './callers';
import type { Report } from './report';
import { type Kind, PRICE, type Workload } from './workloads';
import { append, type Call, type World, type Write } from './world';

interface Run {
  id: string;
  status: string;
  output: string | null;
  error: string | null;
  totalTokens: number;
  costNanos: number;
}

type Entry = Call & { runId: string; costNanos: number; estimated: number };

export interface Evidence {
  runs: Run[];
  ledger: Entry[];
  accepted: Map<string, Pick<Order, 'kind' | 'seconds'>>;
  world: Pick<World, 'writes' | 'calls'>;
}

export async function readDatabase(sql: Sql, exceptRun: string): Promise<Pick<Evidence, 'runs' | 'ledger'>> {
  return {
    runs: await sql.query(
      'SELECT "id", "status", "output", "error", "totalTokens", "costNanos" FROM "Run" WHERE "id" <> ?',
      [exceptRun],
    ),
    ledger: await sql.query(
      'SELECT "runId", "inputTokens", "outputTokens", "costNanos", "estimated" FROM "LedgerEntry"',
      [],
    ),
  };
}

const sum = <Item>(items: Item[], amount: (item: Item) => number) =>
  items.reduce((total, item) => total + amount(item), 0);
const tokensOf = (call: Call) => call.inputTokens + call.outputTokens;
const nanosOf = ({ inputTokens, outputTokens }: Call) =>
  (inputTokens * PRICE.inputUsdPerMillion + outputTokens * PRICE.outputUsdPerMillion) * (NANOS_PER_DOLLAR / 1e6);

function checkWrites({ id }: Run, owed: string[], writes: Write[], report: Report): void {
  report.count('writes: received', writes.length);
  for (const name of new Set([...owed, ...writes.map((write) => write.name)])) {
    const times = writes.filter((write) => write.name === name).length;
    if (times !== 1) report.breach(times ? 'writes sent twice' : 'writes never sent', `${id} ${name}: ${times} times`);
  }
}

/** Both by the provider's count and by the ledger's. */
function checkBudget({ id }: Run, { budget }: Workload, calls: Call[], entries: Entry[], report: Report): void {
  if (!budget) return;
  const { budgetTokens = Number.POSITIVE_INFINITY, budgetUsd = Number.POSITIVE_INFINITY } = budget;
  const tokens = Math.max(sum(calls, tokensOf), sum(entries, tokensOf));
  const nanos = Math.max(
    sum(calls, nanosOf),
    sum(entries, ({ costNanos }) => costNanos),
  );
  report.count('model calls: runs under a budget');
  if (tokens > budgetTokens || nanos > Math.round(budgetUsd * NANOS_PER_DOLLAR))
    report.breach('budgets passed', `${id} used ${tokens} tokens and $${nanos / NANOS_PER_DOLLAR}`);
}

/** Each exact entry is one call that the provider served, at its price. Each call that is left needs an estimate. */
function checkLedger(run: Run, calls: Call[], entries: Entry[], report: Report): void {
  const mismatch = (detail: string) => report.breach('ledger mismatches', `${run.id}: ${detail}`);
  const unmatched = [...calls];
  const exact = entries.filter(({ estimated }) => !estimated);
  for (const entry of exact) {
    const index = unmatched.findIndex(
      (call) =>
        call.inputTokens === entry.inputTokens &&
        call.outputTokens === entry.outputTokens &&
        nanosOf(call) === entry.costNanos,
    );
    if (index < 0) mismatch(`the provider has no call like ${JSON.stringify(entry)}`);
    else unmatched.splice(index, 1);
  }
  const estimates = entries.length - exact.length;
  if (unmatched.length > estimates) mismatch(`${unmatched.length} calls are lost, and ${estimates} estimated`);
  if (run.totalTokens !== sum(entries, tokensOf) || run.costNanos !== sum(entries, ({ costNanos }) => costNanos))
    mismatch('its usage is not the sum of its entries');
  report.count('model calls: served by the provider', calls.length);
  report.count('model calls: in the ledger exactly', exact.length);
  report.count('model calls: estimated, served but lost in flight', unmatched.length);
  report.count('model calls: estimated, never reached the provider', estimates - unmatched.length);
}

export function audit({ runs, ledger, accepted, world }: Evidence, workloads: Record<Kind, Workload>, report: Report) {
  const stored = new Map(runs.map((run) => [run.id, run]));
  const entries = new Map<string, Entry[]>();
  for (const entry of ledger) append(entries, entry.runId, entry);

  for (const id of new Set([stored, entries, world.writes, world.calls].flatMap((byRun) => [...byRun.keys()])))
    if (!accepted.has(id)) report.breach('things half done', `${id} has left traces, and no caller was given it`);

  for (const [id, { kind, seconds }] of accepted) {
    const run = stored.get(id);
    if (!run) {
      report.breach('runs lost', id);
      continue;
    }
    const workload = workloads[kind];
    const [writes = [], calls = [], own = []] = [world.writes.get(id), world.calls.get(id), entries.get(id)];
    const output = JSON.parse(run.output ?? 'null');
    const hasEnded = !['queued', 'running', 'waiting'].includes(run.status);
    if (!hasEnded) report.breach('runs stuck', `${id} (${kind}) is ${run.status}`);
    else if (run.status === 'succeeded' && workload.isRight({ id, output, seconds, writes }))
      report.count('runs: ended with the right result, of all accepted');
    else report.breach('runs with a wrong result', `${id} (${kind}) ${run.status}: ${run.error ?? run.output}`);
    checkWrites(run, hasEnded ? workload.writes : [], writes, report);
    checkBudget(run, workload, calls, own, report);
    checkLedger(run, calls, own, report);
  }
}
