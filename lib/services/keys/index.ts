import { MillraceError, notFound } from '@/lib/errors';
import { hashToken, newToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Memory } from '../memory';
import type { Store } from '../store';
import type { CreatedKey, KeyView } from './schema';

const PREFIX_LENGTH = 10;

interface KeyHolder {
  id: string;
  workspaceId: string;
  name: string;
}

/** Whose key is whose, by hash. */
export function createKeyHolders(sql: Sql, memory: Memory) {
  return memory.recent('keys', {
    async load(hash) {
      const [holder] = await sql.query<KeyHolder>('SELECT "id", "workspaceId", "name" FROM "ApiKey" WHERE "hash" = ?', [
        hash,
      ]);
      if (!holder) throw new MillraceError('UNAUTHORIZED', 'This API key is unknown or was revoked.');
      return holder;
    },
  });
}

function toView({ id, name, prefix, createdAt }: Omit<KeyView, 'createdAt'> & { createdAt: Date }): KeyView {
  return { id, name, prefix, createdAt: createdAt.toISOString() };
}

export function createKeys(store: Store, onRevoked: (hash: string) => void) {
  return {
    async create(name: string): Promise<CreatedKey> {
      const key = `mr_${newToken()}`;
      const { workspaceId } = store;
      const data = { id: newId('key'), workspaceId, name, hash: hashToken(key), prefix: key.slice(0, PREFIX_LENGTH) };
      return { ...toView(await store.write(({ apiKey }) => apiKey.create({ data }))), key };
    },

    async list(): Promise<KeyView[]> {
      return (await store.read(({ apiKey }) => apiKey.findMany({ orderBy: { id: 'desc' } }))).map(toView);
    },

    async revoke(id: string): Promise<void> {
      const hash = await store.write(async ({ apiKey }) => {
        const key = await apiKey.findFirst({ where: { id } });
        if (!key) throw notFound('key');
        await apiKey.deleteMany({ where: { id } });
        return key.hash;
      });
      onRevoked(hash);
    },
  };
}
