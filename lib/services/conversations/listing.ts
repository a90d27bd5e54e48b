import { MillraceError, notFound } from '@/lib/errors';
import type { Param, Sql } from '@/lib/platform/database';
import type { Page, PageRequest } from '../paging';
import type { Store } from '../store';
import type { ConversationFilter, ConversationSummary } from './schema';

type Row = Omit<ConversationSummary, 'workflowName' | 'ups' | 'downs' | 'updatedAt'> & { updatedAt: number };
type Condition = [sql: string, ...params: Param[]];

const COLUMNS = '"id", "workflowId", "visitor", "takenBy", "length", "preview", "updatedAt"';
const RATED = '"id" IN (SELECT "conversationId" FROM "ChatMessage" WHERE "workspaceId" = ? AND "rating" = ?)';
const TAKEN = '"id" IN (SELECT "id" FROM "Conversation" WHERE "workspaceId" = ? AND "takenBy" IS NOT NULL)';

/** A conversation moves up with each message, so a page ends at a time and an id. */
function olderThan(cursor: string): Condition {
  const [, time, id] = /^(\d{1,15})-(\w+)$/.exec(cursor) ?? [];
  if (!id)
    throw new MillraceError('INVALID_REQUEST', 'before: Give the "next" of the previous page.', {
      details: { field: 'before' },
    });
  return ['("updatedAt", "id") < (?, ?)', new Date(Number(time)), id];
}

/** Few are rated or taken over, so such a search begins with those, and not with all the workspace's conversations. */
function among(workspaceId: string, only: ConversationFilter['only']): Condition {
  if (only === 'up' || only === 'down') return [RATED, workspaceId, only];
  return [only === 'taken' ? TAKEN : '"workspaceId" = ?', workspaceId];
}

export function createListing(store: Store, sql: Sql) {
  const summarise = (rows: Row[]): Promise<ConversationSummary[]> =>
    store.read(async ({ workflow, chatMessage }) => {
      const workflows = await workflow.findMany({
        where: { id: { in: rows.map(({ workflowId }) => workflowId) } },
        select: { id: true, name: true },
      });
      const thumbs = await chatMessage.groupBy({
        by: ['conversationId', 'rating'],
        where: { conversationId: { in: rows.map(({ id }) => id) }, rating: { not: null } },
        _count: true,
      });
      const count = (id: string, rating: string) =>
        thumbs.find((one) => one.conversationId === id && one.rating === rating)?._count ?? 0;
      return rows.map(({ updatedAt, ...row }) => ({
        ...row,
        workflowName: workflows.find(({ id }) => id === row.workflowId)?.name ?? '',
        ups: count(row.id, 'up'),
        downs: count(row.id, 'down'),
        updatedAt: new Date(updatedAt).toISOString(),
      }));
    });

  return {
    async list(
      { workflowId, only }: ConversationFilter,
      { before, limit }: PageRequest,
    ): Promise<Page<ConversationSummary>> {
      const conditions = [among(store.workspaceId, only)];
      if (workflowId !== undefined) conditions.push(['"workflowId" = ?', workflowId]);
      if (before !== undefined) conditions.push(olderThan(before));
      const rows = await sql.query<Row>(
        `SELECT ${COLUMNS} FROM "Conversation" WHERE ${conditions.map(([text]) => text).join(' AND ')}
          ORDER BY "updatedAt" DESC, "id" DESC LIMIT ?`,
        [...conditions.flatMap(([, ...params]) => params), limit + 1],
      );
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        items: await summarise(rows.slice(0, limit)),
        next: last ? `${last.updatedAt}-${last.id}` : null,
      };
    },

    async summary(id: string): Promise<ConversationSummary> {
      const [summary] = await summarise(await store.select('Conversation', COLUMNS, '"id" = ?', [id]));
      if (!summary) throw notFound('conversation');
      return summary;
    },
  };
}
