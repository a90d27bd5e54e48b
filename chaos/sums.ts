// Dashboards, caps and bills read the daily sums, so each must equal the rows that it counts.
import type { Sql } from '@/lib/platform/database';

const tokens = '"inputTokens" + "outputTokens"';
const total = (amount: string, rows: string) =>
  `(SELECT COALESCE(SUM(${amount}), 0) FROM ${rows} AND "workspaceId" = w."id")`;
const [LEDGER, CALL_DAYS, RUN_DAYS] = ['"LedgerEntry" WHERE TRUE', '"CallDay" WHERE TRUE', '"RunDay" WHERE TRUE'];
const SPENT = `"SpendDay" WHERE "scope" = 'workspace'`;

/** What must hold in every workspace. Caps count a lost call at its most, and so may be ahead of the ledger. */
const RULES = {
  runs: `${total('"runs"', RUN_DAYS)} = ${total('1', '"Run" WHERE TRUE')}`,
  'failed runs': `${total('"failed"', RUN_DAYS)} = ${total('1', `"Run" WHERE "status" = 'failed'`)}`,
  calls: `${total('"calls"', CALL_DAYS)} = ${total('1', LEDGER)}`,
  tokens: `${total(tokens, CALL_DAYS)} = ${total(tokens, LEDGER)}`,
  cost: `${total('"costNanos"', CALL_DAYS)} = ${total('"costNanos"', LEDGER)}`,
  'cost under caps': `${total('"nanos"', SPENT)} >= ${total('"costNanos"', `${LEDGER} AND NOT "estimated"`)}`,
};

/** Names each sum that is wrong. */
export async function wrongSums(sql: Sql): Promise<string[]> {
  const wrong: string[] = [];
  for (const [name, rule] of Object.entries(RULES)) {
    const rows = await sql.query<{ id: string }>(`SELECT w."id" FROM "Workspace" w WHERE NOT (${rule})`, []);
    wrong.push(...rows.map(({ id }) => `${id}: the daily sums of ${name} differ from the rows`));
  }
  return wrong;
}
