import { notFound } from '@/lib/errors';
import { endOf, monthOf, monthsBetween, startOf } from '@/lib/months';
import type { Sql } from '@/lib/platform/database';
import type { Page, PageRequest } from '../paging';
import type { Store } from '../store';
import { describeWorkspace } from '../workspaces';
import { BILLED, billed, priceMonths } from './months';
import type { BilledCall, StatementSummary, StatementView } from './schema';

const CALL = '"id", "createdAt", "runId", "step", "model", "inputTokens", "outputTokens", "costNanos", "estimated"';
type CallRow = Omit<BilledCall, 'createdAt' | 'estimated'> & { createdAt: number; estimated: number };

export function createStatements(store: Store, sql: Sql) {
  async function get(month: string): Promise<StatementView> {
    const [priced] = await priceMonths(sql, [store.workspaceId], month);
    if (!priced) throw notFound('statement');
    const { id, name } = await describeWorkspace(store);
    return { workspace: { id, name }, month, open: month === monthOf(Date.now()), ...priced };
  }

  return {
    get,

    /** Newest first, back to the month in which the workspace was made. */
    async list({ before, limit }: PageRequest): Promise<Page<StatementSummary>> {
      const [workspace] = await store.select<{ createdAt: number }>('Workspace', '"createdAt"');
      const all = monthsBetween(workspace?.createdAt ?? Date.now(), Date.now()).reverse();
      const months = all.filter((month) => before === undefined || month < before);
      const items: StatementSummary[] = [];
      for (const month of months.slice(0, limit)) {
        const { workspace, periods, ...summary } = await get(month);
        items.push(summary);
      }
      return { items, next: months.length > limit ? (items.at(-1)?.month ?? null) : null };
    },

    /** The calls that a statement bills, newest first. */
    async calls(month: string, { before, limit }: PageRequest): Promise<Page<BilledCall>> {
      const [, time = endOf(month), id = ''] = /^(\d{1,14})-(\w+)$/.exec(before ?? '') ?? [];
      const last = Math.min(Number(time), endOf(month));
      const rows = await sql.query<CallRow>(
        `SELECT ${CALL} FROM "LedgerEntry" WHERE "workspaceId" = ? AND ${BILLED} AND ("createdAt" < ? OR "id" < ?)
          ORDER BY "createdAt" DESC, "id" DESC LIMIT ?`,
        [store.workspaceId, ...billed(startOf(month), Math.min(last + 1, endOf(month))), new Date(last), id, limit + 1],
      );
      const end = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        items: rows.slice(0, limit).map((row) => ({
          ...row,
          createdAt: new Date(row.createdAt).toISOString(),
          costNanos: row.costNanos ?? 0,
          estimated: Boolean(row.estimated),
        })),
        next: end ? `${end.createdAt}-${end.id}` : null,
      };
    },
  };
}

export type Statements = ReturnType<typeof createStatements>;
