import { shortAddress } from '@/lib/documents/download';
import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Origin } from '@/lib/nodes/ingestion/shapes';
import { storable } from '@/lib/nodes/knowledge/shapes';
import type { Param } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { type PageRequest, toPage } from '../../paging';
import type { Store } from '../../store';
import { editionsOf, sourceIdOf } from '../editions';
import type { Scope } from '../scope';
import { insertInto } from '../statements';
import { storeById, succeeds } from '../stores';
import type { IngestionInput, IngestionView, PageFailure } from './schema';
import { nextTime } from './turns';
import { activityOf, selectViews, viewById, withStatus } from './views';

const REPLACING =
  'ON CONFLICT ("storeId", "name") DO UPDATE SET "origin" = excluded."origin", "dueAt" = excluded."dueAt"';

const numbered = (name: string, copy: number) => name.replace(/(\.[^.]*)?$/, ` (${copy})$1`);

/** The files, URLs and sites of a workspace's stores. These calls only say what is wanted: `turns.ts` starts the runs. */
export function createIngestions(scope: Scope, tables: Store) {
  const { sql, workspaceId } = scope;
  const get = (id: string) => viewById(scope, id);
  const update = (changes: string, ...params: Param[]) =>
    sql.transact([{ sql: `UPDATE "KnowledgeIngestion" SET ${changes}`, params }]);

  async function nameOf(origin: Origin): Promise<string> {
    if (origin.kind === 'url') return origin.url;
    if (origin.kind === 'site') return storable(shortAddress(new URL(origin.url)));
    const [file] = await tables.select<{ name: string }>('File', '"name"', '"id" = ?', [origin.fileId]);
    if (!file) throw notFound('file');
    return file.name;
  }

  /** False if the name is taken, and is not to be replaced. */
  async function tryToAdd(storeId: string, name: string, origin: Origin, replace: boolean): Promise<boolean> {
    const editions = replace ? [] : await editionsOf(scope, [sourceIdOf(storeId, name)]);
    if (editions.some(({ state }) => state === 'live')) return false;
    const fresh = { dueAt: new Date(), round: 0, state: 'queued', costNanos: 0 };
    const row = { id: newId('ing'), workspaceId, storeId, name, origin: JSON.stringify(origin), ...fresh };
    return succeeds(sql.transact(insertInto('KnowledgeIngestion', [row], replace ? REPLACING : '')));
  }

  async function checkRoom(storeId: string, name: string): Promise<void> {
    const others = '"storeId" = ? AND "name" <> ?';
    const [row] = await tables.select<{ count: number }>('KnowledgeIngestion', 'COUNT(*) AS "count"', others, [
      storeId,
      name,
    ]);
    if (Number(row?.count) < LIMITS.ingestionsPerStore) return;
    const message = `A store has at most ${LIMITS.ingestionsPerStore} files, URLs and sites. Use a second one.`;
    throw new MillraceError('STORE_TOO_LARGE', message);
  }

  return {
    get,

    async list(storeId: string, { status, ...page }: PageRequest & { status?: IngestionView['status'] }) {
      const { id } = await storeById(scope, storeId);
      const [filter, ...params] = status ? withStatus(status) : ['TRUE'];
      const rest = `${filter} AND "storeId" = ? AND i."id" < ? ORDER BY i."id" DESC LIMIT ?`;
      return toPage(await selectViews(scope, rest, ...params, id, page.before ?? '~', page.limit + 1), page);
    },

    activity: async (storeId: string) => activityOf(scope, await storeById(scope, storeId)),

    async failures(id: string): Promise<PageFailure[]> {
      const text = `SELECT "name", "error" FROM "KnowledgePage" WHERE "ingestionId" = ? AND "error" IS NOT NULL
        ORDER BY "name"`;
      return sql.query(text, [(await get(id)).id]);
    },

    async add(storeId: string, { ifNameTaken, ...origin }: IngestionInput): Promise<IngestionView> {
      const store = await storeById(scope, storeId);
      const wanted = await nameOf(origin);
      await checkRoom(store.id, wanted);
      let name = wanted;
      for (let copy = 2; !(await tryToAdd(store.id, name, origin, ifNameTaken === 'replace')); copy++) {
        if (ifNameTaken !== 'keep-both') {
          const choice = origin.kind === 'file' ? 'Replace it, or keep both.' : 'Replace it, or read it again.';
          throw new MillraceError('NAME_TAKEN', `"${store.name}" already has "${name}". ${choice}`);
        }
        // A store that was deleted meanwhile would refuse every name.
        await storeById(scope, storeId);
        name = numbered(wanted, copy);
      }
      const [added] = await selectViews(scope, '"storeId" = ? AND "name" = ?', store.id, name);
      if (!added) throw notFound('store');
      return added;
    },

    /** One that is queued or running stays as it is. */
    async again(id: string): Promise<void> {
      const { status } = await get(id);
      if (status !== 'queued') await update(`"dueAt" = ? WHERE "id" = ? AND "state" <> 'running'`, new Date(), id);
    },

    async retryFailed(storeId: string): Promise<void> {
      const { id } = await storeById(scope, storeId);
      await update(`"dueAt" = ? WHERE "storeId" = ? AND "state" = 'failed'`, new Date(), id);
    },

    /** Takes it out of the queue, and keeps its schedule. */
    async withdraw(id: string): Promise<void> {
      const { origin } = await get(id);
      const changes = `"dueAt" = ?, "error" = NULL, "state" = CASE WHEN "state" = 'running' THEN "state" ELSE 'cancelled' END`;
      await update(
        `${changes} WHERE "id" = ? AND "name" IS NOT NULL AND "dueAt" <= ?`,
        nextTime(origin),
        id,
        new Date(),
      );
    },

    /** Gives it as it was. Its name is free at once, and its sources go when no run is left to write them. */
    async remove(id: string): Promise<IngestionView> {
      const view = await get(id);
      await update('"name" = NULL, "dueAt" = ? WHERE "id" = ?', new Date(), id);
      return view;
    },
  };
}
