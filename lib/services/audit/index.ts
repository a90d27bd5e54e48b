import type { Database, Sql } from '@/lib/platform/database';
import { firstIdAt } from '@/lib/platform/ids';
import { newestFirst, type Page, type PageRequest, toPage } from '../paging';
import type { AuditChoices, AuditEventView, AuditFilter } from './schema';

const EXPORT_PAGE = 2000;
/** For this long, a change that has no outcome yet counts as under way. */
const UNDER_WAY_MS = 60_000;
/** How far the time in an entry's id may lie from its own, as after the clock was set back. */
const ID_DRIFT_MS = 60 * 60_000;

/** The ids that a period can hold, since the indexes go by those. */
function idsOf({ from, to }: Pick<AuditFilter, 'from' | 'to'>) {
  const bound = (time: string | undefined, ms: number) => (time ? firstIdAt('evt', Date.parse(time) + ms) : undefined);
  return { gte: bound(from, -ID_DRIFT_MS), lt: bound(to, ID_DRIFT_MS) };
}

/** Reads one workspace's log, or with `null` the instance's. */
export function createAuditLog({ read }: Database['unscoped'], sql: Sql, workspaceId: string | null) {
  async function list({ actor, action, target, from, to, ...page }: AuditFilter & PageRequest) {
    const { where, order } = newestFirst(page);
    const at = { gte: from && new Date(from), lt: to && new Date(to) };
    const settled = [{ unconfirmed: false }, { at: { lt: new Date(Date.now() - UNDER_WAY_MS) } }];
    const rows = await read(({ auditEvent }) =>
      auditEvent.findMany({
        where: { ...where, workspaceId, actor, action, target, at, OR: settled, AND: { id: idsOf({ from, to }) } },
        omit: { workspaceId: true },
        ...order,
      }),
    );
    const views = rows.map((row) => ({ ...row, at: row.at.toISOString(), details: JSON.parse(row.details) }));
    return toPage(views, page) as Page<AuditEventView>;
  }

  /** Each value of a column, with its latest summary. It steps from one to the next in the index, and reads no others. */
  function distinct(column: 'actor' | 'action'): Promise<{ value: string; summary: string }[]> {
    const own = `FROM "AuditEvent" WHERE "workspaceId" ${workspaceId === null ? 'IS NULL' : '= ?'}`;
    const least = (condition: string) =>
      `(SELECT "${column}" ${own} AND ${condition} ORDER BY "workspaceId", "${column}" LIMIT 1)`;
    return sql.query(
      `WITH RECURSIVE "found"("value") AS (SELECT ${least('TRUE')}
        UNION ALL SELECT ${least(`"${column}" > "value"`)} FROM "found" WHERE "value" IS NOT NULL)
      SELECT "value", (SELECT "summary" ${own} AND "${column}" = "value" ORDER BY "workspaceId" DESC, "id" DESC LIMIT 1) AS "summary"
      FROM "found" WHERE "value" IS NOT NULL`,
      workspaceId === null ? [] : [workspaceId, workspaceId, workspaceId],
    );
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
      const [actors, actions] = await Promise.all([distinct('actor'), distinct('action')]);
      return {
        actors: actors.map(({ value }) => value).sort(),
        actions: actions
          .map(({ value, summary }) => ({ action: value, summary }))
          .sort((a, b) => a.summary.localeCompare(b.summary)),
      };
    },
  };
}

export type AuditLog = ReturnType<typeof createAuditLog>;
