import type { Database } from '@/lib/platform/database';
import { newestFirst, type Page, type PageRequest, toPage } from '../paging';
import type { AuditChoices, AuditEventView, AuditFilter } from './schema';

const EXPORT_PAGE = 2000;
/** For this long, a change that has no outcome yet counts as under way. */
const UNDER_WAY_MS = 60_000;

/** Reads one workspace's log, or with `null` the instance's. */
export function createAuditLog({ read }: Database['unscoped'], workspaceId: string | null) {
  async function list({ actor, action, target, from, to, ...page }: AuditFilter & PageRequest) {
    const { where, order } = newestFirst(page);
    const at = { gte: from && new Date(from), lt: to && new Date(to) };
    const settled = [{ unconfirmed: false }, { at: { lt: new Date(Date.now() - UNDER_WAY_MS) } }];
    const rows = await read(({ auditEvent }) =>
      auditEvent.findMany({
        where: { ...where, workspaceId, actor, action, target, at, OR: settled },
        omit: { workspaceId: true },
        ...order,
      }),
    );
    const views = rows.map((row) => ({ ...row, at: row.at.toISOString(), details: JSON.parse(row.details) }));
    return toPage(views, page) as Page<AuditEventView>;
  }

  return {
    list,

    /** All that match, a page at a time. */
    async *pages(filter: AuditFilter): AsyncGenerator<AuditEventView[]> {
      let before: string | undefined;
      do {
        const { items, next } = await list({ ...filter, before, limit: EXPORT_PAGE });
        yield items;
        before = next ?? undefined;
      } while (before);
    },

    async choices(): Promise<AuditChoices> {
      const groups = await read(({ auditEvent }) =>
        auditEvent.groupBy({ by: ['actor', 'action', 'summary'], where: { workspaceId } }),
      );
      const actions = new Map(groups.map(({ action, summary }) => [action, { action, summary }]));
      return {
        actors: [...new Set(groups.map(({ actor }) => actor))].sort(),
        actions: [...actions.values()].sort((a, b) => a.summary.localeCompare(b.summary)),
      };
    },
  };
}

export type AuditLog = ReturnType<typeof createAuditLog>;
