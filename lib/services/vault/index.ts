import { notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { VaultCipher } from '@/lib/platform/crypto';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { CredentialInput, CredentialView } from './schema';

const PUT = `INSERT INTO "Credential" ("workspaceId", "name", "type", "ciphertext", "updatedAt") VALUES (?, ?, ?, ?, ?)
  ON CONFLICT ("workspaceId", "name") DO UPDATE
  SET "type" = excluded."type", "ciphertext" = excluded."ciphertext", "updatedAt" = excluded."updatedAt"`;

/** What a credential's ciphertext is bound to. */
export const placeOf = ({ workspaceId, name }: { workspaceId: string; name: string }) => `${workspaceId}/${name}`;

function toView({ name, type, updatedAt }: { name: string; type: string; updatedAt: Date }): CredentialView {
  return { name, type, updatedAt: updatedAt.toISOString() };
}

export function createVault(store: Store, cipher: VaultCipher) {
  const { workspaceId } = store;

  const secrets = store.recent<string | undefined>('secrets', {
    load: (name) =>
      cipher.load(placeOf({ workspaceId, name }), async () => {
        const [row] = await store.select<{ ciphertext: string }>('Credential', '"ciphertext"', '"name" = ?', [name]);
        return row?.ciphertext;
      }),
    sizeOf: (secret) => secret?.length ?? 0,
  });

  return {
    /** For runs alone: no route gives a secret back. A name with no credential is absent. */
    async reveal(names: string[]): Promise<ReadonlyMap<string, string>> {
      const revealed = new Map<string, string>();
      for (const name of names) {
        const secret = await secrets.get(name);
        if (secret !== undefined) revealed.set(name, secret);
      }
      return revealed;
    },

    async list(): Promise<CredentialView[]> {
      const rows = await store.read(({ credential }) =>
        credential.findMany({ omit: { ciphertext: true }, orderBy: { name: 'asc' } }),
      );
      return rows.map(toView);
    },

    async put(name: string, { type, value }: CredentialInput): Promise<CredentialView> {
      const updatedAt = new Date();
      const secret = withinSize(value, LIMITS.credentialBytes, 'credential');
      await cipher.store(secret, placeOf({ workspaceId, name }), (ciphertext) => ({
        sql: PUT,
        params: [workspaceId, name, type, ciphertext, updatedAt],
      }));
      secrets.forget(name);
      return toView({ name, type, updatedAt });
    },

    async remove(name: string): Promise<void> {
      const { count } = await store.write(({ credential }) => credential.deleteMany({ where: { name } }));
      if (count === 0) throw notFound('credential');
      secrets.forget(name);
    },
  };
}
