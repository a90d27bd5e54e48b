// What is spent and held under each cap, in plain SQL for the path of a run.
import type { Charge, Hold } from '@/lib/engine/spending';
import type { Sql, Statement } from '@/lib/platform/database';
import { dayOf } from '../usage/days';
import { type Payer, storableCost, storableCount } from '../usage/ledger';
import { sumsIn } from '../usage/sums';
import { type Cap, type CapRefusal, periodOf } from './cap';

/** Every scope that a call counts in. `callees` are the sub-workflows that it is made inside. */
export function scopesOf(
  { workflowId, source }: Payer,
  { offered, callees = [] }: { offered?: boolean | undefined; callees?: string[] | undefined },
): string[] {
  const scopes = new Set(['workspace', workflowId, ...callees, source, offered ? 'offered' : null]);
  return [...scopes].filter((scope) => scope !== null);
}

const addToSpendDay = sumsIn('SpendDay', ['workspaceId', 'scope', 'day'], ['nanos', 'tokens', 'freeTokens']);

/** Give the hold of a call whose count never arrived: it counts at the most that it can have used. */
export function countSpent(workspaceId: string, scopes: string[], charge: Charge, lost?: Hold): Statement[] {
  const nanos = storableCost(lost?.nanos ?? charge.costNanos ?? 0);
  const tokens = storableCount(lost?.tokens ?? charge.inputTokens + charge.outputTokens);
  const day = dayOf(Date.now());
  return scopes.map((scope) => addToSpendDay([workspaceId, scope, day], [nanos, tokens, nanos === 0 ? tokens : 0]));
}

/** A call's claim on one cap. */
export interface Share {
  scope: string;
  nanos: number;
  tokens: number;
}

export function insertHolds(workspaceId: string, callId: string, shares: Share[], patienceMs: number): Statement[] {
  return shares.map(({ scope, nanos, tokens }) => ({
    sql: `INSERT INTO "CapHold" ("callId", "scope", "workspaceId", "nanos", "tokens", "awaitedUntil")
      VALUES (?, ?, ?, ?, ?, ?)`,
    params: [callId, scope, workspaceId, nanos, tokens, new Date(Date.now() + patienceMs)],
  }));
}

export function deleteHolds(callId: string): Statement {
  return { sql: 'DELETE FROM "CapHold" WHERE "callId" = ?', params: [callId] };
}

export function insertStop(workspaceId: string, runId: string, { cap, code }: CapRefusal): Statement {
  return {
    sql: `INSERT INTO "CapStop" ("runId", "workspaceId", "scope", "reached", "createdAt") VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO NOTHING`,
    params: [runId, workspaceId, cap.scope, code === 'CAP_REACHED', new Date()],
  };
}

export function deleteStop(runId: string): Statement {
  return { sql: 'DELETE FROM "CapStop" WHERE "runId" = ?', params: [runId] };
}

export interface Balance {
  /** With the holds that nobody waits for any more. */
  spent: { nanos: number; tokens: number };
  held: { nanos: number; tokens: number; calls: number };
}

const total = (column: string) => `COALESCE(SUM("${column}"), 0)`;
const OF_SCOPE = '"workspaceId" = ? AND "scope" = ?';
const HOLDS = `${total('nanos')}, ${total('tokens')}, COUNT(*) FROM "CapHold" WHERE ${OF_SCOPE}`;
// One statement sees one moment, so a call that settles meanwhile is either held or spent, and never neither.
const balanceIn = (tokens: string) =>
  `SELECT 0 AS "held", ${total('nanos')} AS "nanos", ${total(tokens)} AS "tokens", 0 AS "calls" FROM "SpendDay"
    WHERE ${OF_SCOPE} AND "day" >= ?
  UNION ALL SELECT 0, ${HOLDS} AND "awaitedUntil" >= ? AND "awaitedUntil" < ?
  UNION ALL SELECT 1, ${HOLDS} AND "awaitedUntil" >= ?`;
const [BALANCE, CHANNEL_BALANCE] = [balanceIn('tokens'), balanceIn('freeTokens')];

export async function readBalance(sql: Sql, workspaceId: string, cap: Cap): Promise<Balance> {
  const now = new Date();
  const { start } = periodOf(cap, now.getTime());
  const scope = [workspaceId, cap.scope];
  const rows = await sql.query<Balance['held'] & { held: number }>(cap.kind === 'channel' ? CHANNEL_BALANCE : BALANCE, [
    ...[...scope, dayOf(start)],
    ...[...scope, new Date(start), now],
    ...[...scope, now],
  ]);
  const balance = { spent: { nanos: 0, tokens: 0 }, held: { nanos: 0, tokens: 0, calls: 0 } };
  for (const { held, nanos, tokens, calls } of rows) {
    if (held) balance.held = { nanos, tokens, calls };
    else balance.spent = { nanos: balance.spent.nanos + nanos, tokens: balance.spent.tokens + tokens };
  }
  return balance;
}
