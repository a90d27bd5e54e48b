// What a run and a call add to the books. It is plain SQL, for the commit that stores the run or the call.
import type { Charge } from '@/lib/engine/spending';
import type { Statement } from '@/lib/platform/database';
import type { Trigger } from '../runs/schema';
import { dayOf } from './days';
import { sumsIn } from './sums';

/** Whom a call is made for. */
export interface Payer {
  workspaceId: string;
  workflowId: string | null;
  runId: string | null;
  trigger: Trigger | null;
  /** The API key or the channel. */
  source: string | null;
}

export interface LedgerCall {
  callId: string;
  step: string;
  provider: string;
  model: string;
  offered?: boolean | undefined;
  charge: Charge;
  estimated: boolean;
  durationMs: number | null;
  time: number;
}

// Counts and names come from outside, and a value that a column, an index or a sum refuses would wedge its run.
const LONGEST_NAME = 200;
const storableName = (name: string) => name.slice(0, LONGEST_NAME).replaceAll('\0', '\uFFFD');
export const storableCount = (count: number) => Math.min(count, 2 ** 31 - 1);
export const storableCost = (nanos: number) => Math.min(nanos, 1e13);

function storable({ model, charge }: LedgerCall) {
  return {
    model: storableName(model),
    tokens: [storableCount(charge.inputTokens), storableCount(charge.outputTokens)],
    nanos: charge.costNanos === null ? null : storableCost(charge.costNanos),
  };
}

const ORIGIN = ['workspaceId', 'day', 'workflowId', 'trigger', 'source'];
export const RUN_COUNTS = ['runs', 'failed', 'workMs'] as const;
export const CALL_COUNTS = [
  'calls',
  'inputTokens',
  'outputTokens',
  'costNanos',
  'unpriced',
  'timed',
  'durationMs',
  'failedCalls',
] as const;
const addToRunDay = sumsIn('RunDay', ORIGIN, RUN_COUNTS);
const addToCallDay = sumsIn('CallDay', [...ORIGIN, 'provider', 'model'], CALL_COUNTS);

function originOf({ workspaceId, workflowId, trigger, source }: Omit<Payer, 'runId'>, time: number): string[] {
  return [workspaceId, dayOf(time), workflowId ?? '', trigger ?? '', source ?? ''];
}

export function countRun(
  run: Omit<Payer, 'runId'> & { createdAt: number },
  { runs, failed, workMs }: Record<'runs' | 'failed' | 'workMs', number>,
): Statement {
  return addToRunDay(originOf(run, run.createdAt), [runs, failed, workMs]);
}

function countCall(payer: Payer, call: LedgerCall, sign: 1 | -1): Statement {
  const { model, tokens, nanos } = storable(call);
  const { durationMs } = call;
  const amounts = [1, ...tokens, nanos ?? 0, Number(nanos === null), Number(durationMs !== null), durationMs ?? 0, 0];
  return addToCallDay(
    [...originOf(payer, call.time), call.provider, model],
    amounts.map((amount) => sign * amount),
  );
}

/** A call that the provider refused costs nothing and has no row in the ledger, so errors are counted apart. */
export function countFailedCall(payer: Payer, { provider, model }: Pick<LedgerCall, 'provider' | 'model'>): Statement {
  const amounts = CALL_COUNTS.map((name) => Number(name === 'failedCalls'));
  return addToCallDay([...originOf(payer, Date.now()), provider, storableName(model)], amounts);
}

export function enterCall(payer: Payer, call: LedgerCall): Statement[] {
  const { model, tokens, nanos } = storable(call);
  const row = {
    sql: `INSERT INTO "LedgerEntry" ("id", "workspaceId", "workflowId", "runId", "trigger", "source", "step", "provider",
      "model", "inputTokens", "outputTokens", "costNanos", "estimated", "offered", "durationMs", "createdAt")
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    params: [
      ...[call.callId, payer.workspaceId, payer.workflowId, payer.runId, payer.trigger, payer.source, call.step],
      ...[call.provider, model, ...tokens, nanos, call.estimated, call.offered ?? false, call.durationMs],
      new Date(call.time),
    ],
  };
  return [row, countCall(payer, call, 1)];
}

/** Undoes `enterCall`. */
export function withdrawCall(payer: Payer, call: LedgerCall): Statement[] {
  const row = { sql: 'DELETE FROM "LedgerEntry" WHERE "id" = ?', params: [call.callId], guarded: true };
  return [row, countCall(payer, call, -1)];
}
