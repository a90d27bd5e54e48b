import type { Platform } from '@/lib/platform';
import type { Memory } from '../memory';

const READ = 'SELECT "ciphertext" FROM "InstanceSecret" WHERE "name" = ?';
const PUT = `INSERT INTO "InstanceSecret" ("name", "ciphertext") VALUES (?, ?)
  ON CONFLICT ("name") DO UPDATE SET "ciphertext" = excluded."ciphertext"`;
const REMOVE = 'DELETE FROM "InstanceSecret" WHERE "name" = ?';

/** What an operator's secret is bound to. No workspace has this id. */
export const instancePlaceOf = ({ name }: { name: string }) => `instance/${name}`;

/** The operator's sealed values of one kind, by name. */
export function createInstanceSecrets<Value>({ database: { sql }, keys }: Platform, memory: Memory) {
  const values = memory.recent<Value | undefined>('instance-secrets', {
    async load(name) {
      const read = async () => (await sql.query<{ ciphertext: string }>(READ, [name]))[0]?.ciphertext;
      const text = await keys.vault.load(instancePlaceOf({ name }), read);
      return text === undefined ? undefined : JSON.parse(text);
    },
  });

  return {
    get: values.get,

    async put(name: string, value: Value): Promise<void> {
      const write = (ciphertext: string) => ({ sql: PUT, params: [name, ciphertext] });
      await keys.vault.store(JSON.stringify(value), instancePlaceOf({ name }), write);
      values.forget(name);
    },

    async remove(name: string): Promise<void> {
      await sql.transact([{ sql: REMOVE, params: [name] }]);
      values.forget(name);
    },
  };
}
