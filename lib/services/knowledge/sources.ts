import { notFound } from '@/lib/errors';
import type { Page } from '../paging';
import { removeSources } from './editions';
import { forgetSource } from './ingestion/pages';
import type { ChunkView, SourceView } from './schema';
import type { Scope } from './scope';
import { storeById } from './stores';

const SOURCE = `e."id" AS "editionId", "sourceId" AS "id", "storeId", e."name", e."chunks", e."characters", e."createdAt"
  FROM "KnowledgeEdition" e`;
const CHUNK = `c."id", c."storeId", "sourceId", e."name" AS "source", "position", "page", "text", "metadata"
  FROM "KnowledgeChunk" c JOIN "KnowledgeEdition" e ON e."id" = "editionId"`;
const VISIBLE = `e."workspaceId" = ? AND "state" = 'live'
  AND (SELECT s."name" FROM "KnowledgeStore" s WHERE s."id" = e."storeId") IS NOT NULL`;

type SourceRow = Omit<SourceView, 'updatedAt'> & { editionId: string; createdAt: number };
type ChunkRow = Omit<ChunkView, 'metadata'> & { metadata: string };
type SourceQuery = Partial<Record<'name' | 'search' | 'after', string>> & { limit: number };

const sourceView = ({ editionId: _, createdAt, ...row }: SourceRow) => ({
  ...row,
  updatedAt: new Date(createdAt).toISOString(),
});
const chunkView = (row: ChunkRow): ChunkView => ({ ...row, metadata: JSON.parse(row.metadata) });

function pageOf<Item>(rows: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  return { items: rows.slice(0, limit), next: rows.length > limit ? cursorOf(rows[limit - 1] as Item) : null };
}

/** What the stores hold, as people browse it. */
export function createSources(scope: Scope) {
  const { sql, workspaceId } = scope;

  async function find(id: string): Promise<SourceRow> {
    const [row] = await sql.query<SourceRow>(`SELECT ${SOURCE} WHERE "sourceId" = ? AND ${VISIBLE}`, [id, workspaceId]);
    if (!row) throw notFound('source');
    return row;
  }

  return {
    /** By name. With `name`, only the source that has it. With `search`, those whose names hold it. */
    async list(storeId: string, { name, search = '', after = '', limit }: SourceQuery) {
      const { id } = await storeById(scope, storeId);
      const text = `SELECT ${SOURCE} WHERE "storeId" = ? AND "state" = 'live' AND "name" ${name === undefined ? '>' : '='} ?
        AND LOWER("name") LIKE LOWER(?) ESCAPE '!' ORDER BY "name" LIMIT ?`;
      const pattern = `%${search.replace(/[%_!]/g, '!$&')}%`;
      const rows = await sql.query<SourceRow>(text, [id, name ?? after, pattern, limit + 1]);
      return pageOf(rows.map(sourceView), limit, (last) => last.name);
    },

    get: async (id: string): Promise<SourceView> => sourceView(await find(id)),

    async remove(id: string): Promise<void> {
      const source = await find(id);
      await removeSources(scope, source.storeId, [id]);
      await forgetSource(scope, source);
    },

    async chunks(id: string, { after = -1, limit }: { after?: number; limit: number }): Promise<Page<ChunkView>> {
      const { editionId } = await find(id);
      const text = `SELECT ${CHUNK} WHERE "editionId" = ? AND "position" > ? ORDER BY "position" LIMIT ?`;
      const rows = await sql.query<ChunkRow>(text, [editionId, after, limit + 1]);
      return pageOf(rows.map(chunkView), limit, ({ position }) => String(position));
    },

    async chunk(id: string): Promise<ChunkView> {
      const [row] = await sql.query<ChunkRow>(`SELECT ${CHUNK} WHERE c."id" = ? AND ${VISIBLE}`, [id, workspaceId]);
      if (!row) throw notFound('chunk');
      return chunkView(row);
    },
  };
}
