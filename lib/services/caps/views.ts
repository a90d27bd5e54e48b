import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';
import type { Sql } from '@/lib/platform/database';
import { nameOf } from '../usage/names';
import { readBalance } from './books';
import { type Cap, isOn, periodOf, shareUsed } from './cap';
import type { CapView } from './schema';
import { createStopped } from './stopped';

const ANY_STOP = `SELECT 1 FROM "CapStop" WHERE "workspaceId" = ? AND "scope" = ? AND "createdAt" > ?
  AND "reached" = TRUE LIMIT 1`;

/** Calls are refused before they could pass a cap, so it is seldom used to the last cent: a stopped run shows that it is reached. */
export async function standingOf(sql: Sql, workspaceId: string, cap: Cap) {
  const since = new Date(Math.max(periodOf(cap, Date.now()).start, cap.changedAt));
  const [{ spent }, stops] = await Promise.all([
    readBalance(sql, workspaceId, cap),
    sql.query(ANY_STOP, [workspaceId, cap.scope, since]),
  ]);
  return { spent, reached: isOn(cap) && (stops.length > 0 || shareUsed(cap, spent) >= 1) };
}

export async function viewOf(sql: Sql, workspaceId: string, cap: Cap, names: Map<string, string>): Promise<CapView> {
  const { kind, scope, nanos, tokens } = cap;
  const { spent, reached } = await standingOf(sql, workspaceId, cap);
  return {
    ...{ kind, scope, name: nameOf(scope, names), usd: nanos === null ? null : nanos / NANOS_PER_DOLLAR, tokens },
    used: { usd: spent.nanos / NANOS_PER_DOLLAR, tokens: spent.tokens },
    reached,
    resetsAt: new Date(periodOf(cap, Date.now()).end).toISOString(),
    stoppedRuns: await createStopped(sql, workspaceId).count(scope),
  };
}
