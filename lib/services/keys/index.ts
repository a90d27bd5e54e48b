import { notFound } from '@/lib/errors';
import { hashToken, newToken } from '@/lib/platform/crypto';
import { newId } from '@/lib/platform/ids';
import { demandToHold, endOfGrant, type Grantor, UNBOUNDED } from '../access/grantor';
import type { Store } from '../store';
import type { ForgetKeys } from './holders';
import { KEY_COLUMNS, type KeyRow, rightsOfKey } from './rows';
import type { CreatedKey, KeyInput, KeyView } from './schema';

const PREFIX_LENGTH = 10;
const COLUMNS = `${KEY_COLUMNS}, (SELECT "email" FROM "User" WHERE "User"."id" = "makerId") AS "createdBy"`;

const timeOf = (ms: number | null) => (ms === null ? null : new Date(ms).toISOString());

export function createKeys(store: Store, forget: ForgetKeys) {
  async function views(where?: string, params?: string[]): Promise<KeyView[]> {
    const rows = await store.select<KeyRow & Pick<KeyView, 'createdBy'>>('ApiKey', COLUMNS, where, params);
    return rows.map((row) => ({
      id: row.id,
      name: row.name,
      prefix: row.prefix,
      scopes: rightsOfKey(row),
      createdBy: row.createdBy,
      createdAt: new Date(row.createdAt).toISOString(),
      expiresAt: timeOf(row.expiresAt),
      lastUsedAt: timeOf(row.lastUsedAt),
    }));
  }

  return {
    async create(name: string, wish: Omit<KeyInput, 'name'> = {}, by: Grantor = UNBOUNDED): Promise<CreatedKey> {
      const scopes = wish.scopes ?? by.rights;
      demandToHold(by, scopes, 'give a key this scope');
      const end = wish.expiresAt ? Date.parse(wish.expiresAt) : by.expiresAt;
      const [id, key] = [newId('key'), `mr_${newToken()}`];
      const data = {
        id,
        workspaceId: store.workspaceId,
        name,
        hash: hashToken(key),
        prefix: key.slice(0, PREFIX_LENGTH),
        scopes: [...new Set(scopes)].join(' '),
        makerId: by.personId,
        parentId: by.keyId,
        expiresAt: end === null ? null : endOfGrant(by, end),
      };
      await store.write(({ apiKey }) => apiKey.create({ data }));
      const [view] = await views('"id" = ?', [id]);
      if (!view) throw notFound('key');
      return { ...view, key };
    },

    list: async (): Promise<KeyView[]> => (await views()).sort((a, b) => (a.id < b.id ? 1 : -1)),

    /** The keys and invitations that it made go with it, so whoever stole it keeps no way in. */
    async revoke(id: string): Promise<void> {
      const keys = await store.write(async ({ apiKey }) => {
        const all = await apiKey.findMany({ select: { hash: true } });
        if ((await apiKey.deleteMany({ where: { id } })).count === 0) throw notFound('key');
        return all;
      });
      forget(keys);
    },
  };
}
