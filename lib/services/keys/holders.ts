import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { hashToken } from '@/lib/platform/crypto';
import type { Writer } from '@/lib/platform/database';
import type { Memory } from '../memory';
import { KEY_COLUMNS, type KeyRow, rightsOfKey } from './rows';

const LAST_USE_MS = 60_000;

/** Whose key is whose. */
export function createKeyHolders({ database: { sql }, log }: Platform, memory: Memory) {
  function noteUse({ id, lastUsedAt, expiresAt }: KeyRow): void {
    const now = Date.now();
    if (now - (lastUsedAt ?? 0) < LAST_USE_MS || now >= (expiresAt ?? Infinity)) return;
    // No request waits for this, or fails with it.
    sql
      .transact([{ sql: 'UPDATE "ApiKey" SET "lastUsedAt" = ? WHERE "id" = ?', params: [new Date(now), id] }])
      .catch((error) => log.debug({ err: error }, 'The use of a key was not noted'));
  }

  const holders = memory.recent('keys', {
    async load(hash) {
      const [row] = await sql.query<KeyRow>(`SELECT ${KEY_COLUMNS} FROM "ApiKey" WHERE "hash" = ?`, [hash]);
      if (!row) throw new MillraceError('UNAUTHORIZED', 'This API key is unknown or was revoked.');
      noteUse(row);
      return { ...row, rights: rightsOfKey(row) };
    },
  });

  return {
    async authenticate(key: string) {
      const holder = await holders.get(hashToken(key));
      if (holder.expiresAt === null || holder.expiresAt > Date.now()) return holder;
      const message = `This API key expired at ${new Date(holder.expiresAt).toISOString()}. Make a new one.`;
      throw new MillraceError('UNAUTHORIZED', message);
    },
    /** Call it once a change to these keys, or to their maker, is committed. */
    forget(keys: { hash: string }[]): void {
      for (const { hash } of keys) holders.forget(hash);
    },
  };
}

export type ForgetKeys = ReturnType<typeof createKeyHolders>['forget'];

export const keysMadeBy = ({ apiKey }: Writer, makerId: string) =>
  apiKey.findMany({ where: { makerId }, select: { hash: true } });

/** Deletes the keys and invitations that a person made, as far as these tables reach. Gives the keys to forget. */
export async function revokeGrants(tables: Writer, makerId: string) {
  const keys = await keysMadeBy(tables, makerId);
  await tables.apiKey.deleteMany({ where: { makerId } });
  await tables.invitation.deleteMany({ where: { makerId } });
  return keys;
}
