// Which ingestion brought which source. Two may bring the same page, which then stays until both let it go.
import { removeSources, sourceIdOf } from '../editions';
import type { Scope } from '../scope';
import { among, insertInto, slices } from '../statements';

export interface Owner {
  id: string;
  storeId: string;
}

export function notePage(scope: Scope, { id, storeId }: Owner, name: string, error: string | null): Promise<void> {
  const row = { ingestionId: id, sourceId: sourceIdOf(storeId, name), workspaceId: scope.workspaceId, name, error };
  const orUpdate = 'ON CONFLICT ("ingestionId", "sourceId") DO UPDATE SET "error" = excluded."error"';
  return scope.sql.transact(insertInto('KnowledgePage', [row], orUpdate));
}

export async function pageNames({ sql }: Scope, { id }: Owner): Promise<string[]> {
  const text = 'SELECT "name" FROM "KnowledgePage" WHERE "ingestionId" = ? ORDER BY "name"';
  return (await sql.query<{ name: string }>(text, [id])).map(({ name }) => name);
}

export async function releasePages(scope: Scope, { id, storeId }: Owner, names: string[]): Promise<void> {
  for (const slice of slices(names)) {
    const { marks, params } = among(slice.map((name) => sourceIdOf(storeId, name)));
    const ours = `"ingestionId" = ? AND "sourceId" IN (${marks})`;
    const unshared = `SELECT "sourceId" FROM "KnowledgePage" p WHERE ${ours} AND NOT EXISTS (
      SELECT 1 FROM "KnowledgePage" o WHERE o."sourceId" = p."sourceId" AND o."ingestionId" <> p."ingestionId")`;
    const rows = await scope.sql.query<{ sourceId: string }>(unshared, [id, ...params]);
    await removeSources(
      scope,
      storeId,
      rows.map(({ sourceId }) => sourceId),
    );
    await scope.sql.transact([{ sql: `DELETE FROM "KnowledgePage" WHERE ${ours}`, params: [id, ...params] }]);
  }
}

/** For a source that someone deleted. The file or URL that it came from goes with it. */
export function forgetSource({ sql }: Scope, { id, storeId, name }: Owner & { name: string }): Promise<void> {
  return sql.transact([
    { sql: 'DELETE FROM "KnowledgePage" WHERE "sourceId" = ?', params: [id] },
    {
      sql: 'UPDATE "KnowledgeIngestion" SET "name" = NULL, "dueAt" = ? WHERE "storeId" = ? AND "name" = ?',
      params: [new Date(), storeId, name],
    },
  ]);
}
