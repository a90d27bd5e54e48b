import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Memory } from '../memory';

const READ = 'SELECT "ciphertext" FROM "InstanceSecret" WHERE "name" = ?';
const NAMES = 'SELECT "name" FROM "InstanceSecret" WHERE "name" LIKE ? ORDER BY "name"';
const PUT = `INSERT INTO "InstanceSecret" ("name", "ciphertext") VALUES (?, ?)
  ON CONFLICT ("name") DO UPDATE SET "ciphertext" = excluded."ciphertext"`;
const REMOVE = 'DELETE FROM "InstanceSecret" WHERE "name" = ? RETURNING "name"';

/** What an operator's secret is bound to. No workspace has this id. */
export const instancePlaceOf = ({ name }: { name: string }) => `instance/${name}`;

/** A form that leaves its secret out keeps the stored one, but never for another server, which could then read it. */
export function keptSecret(field: string, given: string | undefined, stored: string | undefined, isSamePlace: boolean) {
  if (given !== undefined) return given || undefined;
  if (!stored || isSamePlace) return stored;
  const message = `${field}: Enter it again, since it would go to another server, or in another way`;
  throw new MillraceError('INVALID_REQUEST', message, { details: { field } });
}

/** The operator's sealed values of one kind, by name. */
export function createInstanceSecrets<Value>({ database: { sql }, keys }: Platform, memory: Memory, kind: string) {
  const rowOf = (name: string) => `${kind}/${name}`;
  const values = memory.recent<Value | undefined>('instance-secrets', {
    async load(name) {
      const read = async () => (await sql.query<{ ciphertext: string }>(READ, [name]))[0]?.ciphertext;
      const text = await keys.vault.load(instancePlaceOf({ name }), read);
      return text === undefined ? undefined : JSON.parse(text);
    },
  });

  return {
    get: (name: string) => values.get(rowOf(name)),

    async all(): Promise<Value[]> {
      const rows = await sql.query<{ name: string }>(NAMES, [rowOf('%')]);
      return (await Promise.all(rows.map(({ name }) => values.get(name)))).filter((value) => value !== undefined);
    },

    async put(name: string, value: Value): Promise<void> {
      const row = rowOf(name);
      const write = (ciphertext: string) => ({ sql: PUT, params: [row, ciphertext] });
      await keys.vault.store(JSON.stringify(value), instancePlaceOf({ name: row }), write);
      values.forget(row);
    },

    /** Gives whether there was one. */
    async remove(name: string): Promise<boolean> {
      const removed = await sql.mutate(REMOVE, [rowOf(name)]);
      values.forget(rowOf(name));
      return removed.length > 0;
    },
  };
}
