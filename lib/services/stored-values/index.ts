import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Change, Entry, StoredValues } from '@/lib/nodes/connect/key-value/capability';
import { ConflictError, type Sql, type Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Secrets } from '@/lib/platform/secrets';
import type { Page, PageRequest } from '../paging';
import { withinSize } from '../size';
import type { Store } from '../store';
import { type StoredValueView, storedKey } from './schema';
import { inTurn, type Taker } from './turn';

interface Row {
  key: string;
  value: string;
  writer: string;
  expiresAt: number | null;
  updatedAt: number;
}

const COLUMNS = '"key", "value", "writer", "expiresAt", "updatedAt"';
const INSERT = `INSERT INTO "StoredValue" ("value", "writer", "expiresAt", "updatedAt", "workspaceId", "key")
  VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
const AS_READ = '"workspaceId" = ? AND "key" = ? AND "writer" = ?';
const UPDATE = `UPDATE "StoredValue" SET "value" = ?, "writer" = ?, "expiresAt" = ?, "updatedAt" = ? WHERE ${AS_READ}`;
const DELETE = `DELETE FROM "StoredValue" WHERE ${AS_READ}`;
const RECEIPT = `INSERT INTO "StoredValueReceipt" ("workspaceId", "writer", "runId", "result") VALUES (?, ?, ?, ?)
  ON CONFLICT DO NOTHING`;

const entryOf = (row: Row | undefined): Entry | undefined =>
  row && (row.expiresAt === null || row.expiresAt > Date.now())
    ? { value: JSON.parse(row.value), expiresAt: row.expiresAt }
    : undefined;

const toView = ({ key, value, expiresAt, updatedAt }: Row): StoredValueView => ({
  key,
  value: JSON.parse(value),
  expiresAt: expiresAt === null ? null : new Date(expiresAt).toISOString(),
  updatedAt: new Date(updatedAt).toISOString(),
});

/** The last change in line for each key. Without a line, a hundred changes of one counter would each try a hundred times. */
const lines = new Map<string, Promise<unknown>>();

function inLine<Result>(place: string, job: () => Promise<Result>): Promise<Result> {
  const turn = (lines.get(place) ?? Promise.resolve()).then(job, job);
  lines.set(place, turn);
  return turn.finally(() => lines.get(place) === turn && lines.delete(place));
}

/** The key-value store. It is on the path of a run, so it speaks plain SQL. */
export function createStoredValues(store: Store, sql: Sql) {
  const { workspaceId } = store;
  const count = store.recent('stored-values', {
    load: async () => (await store.select<{ count: number }>('StoredValue', 'COUNT(*) AS "count"'))[0]?.count ?? 0,
  });

  async function read(key: string): Promise<Row | undefined> {
    const fault = storedKey.safeParse(key).error?.issues[0];
    if (fault) throw new MillraceError('INVALID_PARAMETER', `${fault.message}.`);
    return (await store.select<Row>('StoredValue', COLUMNS, '"key" = ?', [key]))[0];
  }

  async function writing(
    key: string,
    row: Row | undefined,
    entry: Change['entry'],
    writer: string,
  ): Promise<Statement[]> {
    if (!entry)
      return entry === null && row ? [{ sql: DELETE, params: [workspaceId, key, row.writer], guarded: true }] : [];
    const value = withinSize(JSON.stringify(entry.value), LIMITS.storedValueBytes, 'value');
    const params = [
      value,
      writer,
      entry.expiresAt === null ? null : new Date(entry.expiresAt),
      new Date(),
      workspaceId,
      key,
    ];
    if (row) return [{ sql: UPDATE, params: [...params, row.writer], guarded: true }];
    if ((await count.get('')) < LIMITS.storedValues) return [{ sql: INSERT, params, guarded: true }];
    const message = `The workspace has ${LIMITS.storedValues} stored values. Delete some, and set "Keep for" on new ones.`;
    throw new MillraceError('STORE_TOO_LARGE', message);
  }

  /** With a run, the change leaves a receipt. */
  function change(key: string, decide: (current: Entry | undefined) => Change, writer: string, runId?: string) {
    return inLine(`${workspaceId}/${key}`, async () => {
      for (;;) {
        const [receipt] = await store.select<{ result: string }>('StoredValueReceipt', '"result"', '"writer" = ?', [
          writer,
        ]);
        if (receipt) return JSON.parse(receipt.result);
        const row = await read(key);
        const { entry, result } = decide(entryOf(row));
        const statements = await writing(key, row, entry, writer);
        if (runId)
          statements.push({
            sql: RECEIPT,
            params: [workspaceId, writer, runId, JSON.stringify(result)],
            guarded: true,
          });
        try {
          await sql.transact(statements);
          return result;
        } catch (error) {
          if (!(error instanceof ConflictError)) throw error;
        }
      }
    });
  }

  const edit = (key: string, decide: (current: Entry | undefined) => Change) => change(key, decide, newId('edit'));

  return {
    usedBy: (step: Taker, runId: string, secrets: Secrets): StoredValues => ({
      get: async (key) => entryOf(await read(secrets.maskText(key))),
      change: (key, decide) =>
        change(secrets.maskText(key), (current) => secrets.mask(decide(current)), step.idempotencyKey, runId),
      once(written, keepSeconds, work) {
        const key = secrets.maskText(written);
        return inTurn(edit, key, step, async () => {
          const known = entryOf(await read(key));
          if (known) return known.value;
          const value = secrets.mask(await work());
          const expiresAt = keepSeconds ? Date.now() + Math.ceil(keepSeconds * 1000) : null;
          return edit(key, () => ({ entry: { value, expiresAt }, result: value }));
        });
      },
    }),

    /** In the order of their keys. A page goes on from the last key of the one before. */
    async list(prefix: string, { before: last = '', limit }: PageRequest): Promise<Page<StoredValueView>> {
      const where = '"key" > ? AND SUBSTR("key", 1, ?) = ? AND ("expiresAt" IS NULL OR "expiresAt" > ?)';
      const rows = await sql.query<Row>(
        `SELECT ${COLUMNS} FROM "StoredValue" WHERE "workspaceId" = ? AND ${where} ORDER BY "key" LIMIT ?`,
        [workspaceId, last, [...prefix].length, prefix, new Date(), limit + 1],
      );
      const items = rows.slice(0, limit).map(toView);
      return { items, next: rows.length > limit ? (items.at(-1)?.key ?? null) : null };
    },

    /** A value that exists keeps its expiry. */
    async put(key: string, value: unknown): Promise<void> {
      await edit(key, (current) => ({ entry: { value, expiresAt: current?.expiresAt ?? null }, result: null }));
    },

    async remove(key: string): Promise<void> {
      const existed = await edit(key, (current) => ({ entry: null, result: current !== undefined }));
      if (!existed) throw notFound('stored value');
    },
  };
}
