import type { Platform } from '@/lib/platform';
import { newToken, sign } from '@/lib/platform/crypto';
import type { Memory } from '../memory';
import { instancePlaceOf } from '../operator/secrets';
import type { ChannelRow } from './row';

export type SecretOf = (channel: Pick<ChannelRow, 'id' | 'salt'>) => Promise<string>;

const KEY = 'channels/key';
const READ = 'SELECT "ciphertext" FROM "InstanceSecret" WHERE "name" = ?';
const ADD = 'INSERT INTO "InstanceSecret" ("name", "ciphertext") VALUES (?, ?) ON CONFLICT DO NOTHING';

/**
 * Channels' secrets are derived from one key that the vault key seals. So the database alone gives none away, and
 * senders keep theirs through a restore, a rotation of the vault key and a new session key.
 */
export function createSecrets({ database: { sql }, keys: { vault } }: Platform, memory: Memory): SecretOf {
  const place = instancePlaceOf({ name: KEY });
  const read = async () => (await sql.query<{ ciphertext: string }>(READ, [KEY]))[0]?.ciphertext;

  async function load(): Promise<string> {
    const stored = await vault.load(place, read);
    if (stored) return stored;
    await vault.store(newToken(), place, (ciphertext) => ({ sql: ADD, params: [KEY, ciphertext] }));
    return load();
  }

  const key = memory.lasting('channel-key', { load });
  return async ({ id, salt }) => `mrc_${sign(await key.get(KEY), `${id}/${salt}`)}`;
}
