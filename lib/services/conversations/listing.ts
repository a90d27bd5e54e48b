import { MillraceError, notFound } from '@/lib/errors';
import type { Reader } from '@/lib/platform/database';
import type { Page, PageRequest } from '../paging';
import type { Store } from '../store';
import type { ConversationFilter, ConversationSummary } from './schema';

type Row = Awaited<ReturnType<Reader['conversation']['findFirstOrThrow']>>;

/** A conversation moves up with each message, so a page ends at a time and an id. */
function olderThan(cursor: string) {
  const [, time, id] = /^(\d{1,15})-(\w+)$/.exec(cursor) ?? [];
  if (!id)
    throw new MillraceError('INVALID_REQUEST', 'before: Give the "next" of the previous page.', {
      details: { field: 'before' },
    });
  const updatedAt = new Date(Number(time));
  return { OR: [{ updatedAt: { lt: updatedAt } }, { updatedAt, id: { lt: id } }] };
}

export function createListing(store: Store) {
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
      return rows.map(({ workspaceId: _, channelId: __, updatedAt, ...row }) => ({
        ...row,
        workflowName: workflows.find(({ id }) => id === row.workflowId)?.name ?? '',
        ups: count(row.id, 'up'),
        downs: count(row.id, 'down'),
        updatedAt: updatedAt.toISOString(),
      }));
    });

  return {
    async list(
      { workflowId, only }: ConversationFilter,
      { before, limit }: PageRequest,
    ): Promise<Page<ConversationSummary>> {
      const chosen = only === 'taken' ? { takenBy: { not: null } } : only && { messages: { some: { rating: only } } };
      const rows = await store.read(({ conversation }) =>
        conversation.findMany({
          where: { workflowId, ...chosen, ...(before !== undefined && olderThan(before)) },
          orderBy: [{ updatedAt: 'desc' }, { id: 'desc' }],
          take: limit + 1,
        }),
      );
      const last = rows.length > limit ? rows[limit - 1] : undefined;
      return {
        items: await summarise(rows.slice(0, limit)),
        next: last ? `${last.updatedAt.getTime()}-${last.id}` : null,
      };
    },

    async summary(id: string): Promise<ConversationSummary> {
      const [summary] = await summarise(
        await store.read(({ conversation }) => conversation.findMany({ where: { id } })),
      );
      if (!summary) throw notFound('conversation');
      return summary;
    },
  };
}
