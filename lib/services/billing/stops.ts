// The times in which a lapse kept a workspace from running. Statements charge no base fee for them.
import type { Statement } from '@/lib/platform/database';
import { type Account, stopsAt } from './standing';

const END = 'UPDATE "BillingStop" SET "until" = ? WHERE "until" IS NULL';
const BEGIN = `INSERT INTO "BillingStop" ("workspaceId", "since") SELECT "workspaceId", ? FROM "BillingAccount"
  WHERE "workspaceId" = ? AND NOT EXISTS (SELECT 1 FROM "BillingStop" WHERE "workspaceId" = ? AND "until" IS NULL)
  ON CONFLICT DO NOTHING`;

/** Begins or ends a stop, if the account's standing has changed. */
export function recordStop(workspaceId: string, account: Account | undefined): Statement {
  const [end, now] = [stopsAt(account), new Date()];
  return end !== null && end <= now.getTime()
    ? { sql: BEGIN, params: [now, workspaceId, workspaceId] }
    : { sql: `${END} AND "workspaceId" = ?`, params: [now, workspaceId] };
}

/** Without Stripe, nobody is stopped. */
export const endAllStops = (): Statement => ({ sql: END, params: [new Date()] });
