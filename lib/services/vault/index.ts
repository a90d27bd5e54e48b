import { notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { seal, unseal } from '@/lib/platform/crypto';
import { withinSize } from '../size';
import type { Store } from '../store';
import type { CredentialInput, CredentialView } from './schema';

function toView({ name, type, updatedAt }: { name: string; type: string; updatedAt: Date }): CredentialView {
  return { name, type, updatedAt: updatedAt.toISOString() };
}

export function createVault(store: Store, key: Buffer) {
  const { workspaceId } = store;
  const placeOf = (name: string) => `${workspaceId}/${name}`;

  const secrets = store.recent<string | undefined>('secrets', {
    async load(name) {
      const [row] = await store.select<{ ciphertext: string }>('Credential', '"ciphertext"', '"name" = ?', [name]);
      return row && unseal(key, row.ciphertext, placeOf(name));
    },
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
      const ciphertext = seal(key, withinSize(value, LIMITS.credentialBytes, 'credential'), placeOf(name));
      const row = await store.write(async ({ workspace, credential }) => {
        // A scoped upsert reads and then writes. The lock on the workspace's row makes two of them take turns.
        await workspace.updateMany({ data: { variablesRevision: { increment: 0 } } });
        return credential.upsert({
          where: { workspaceId_name: { workspaceId, name } },
          create: { workspaceId, name, type, ciphertext },
          update: { type, ciphertext },
        });
      });
      secrets.forget(name);
      return toView(row);
    },

    async remove(name: string): Promise<void> {
      const { count } = await store.write(({ credential }) => credential.deleteMany({ where: { name } }));
      if (count === 0) throw notFound('credential');
      secrets.forget(name);
    },
  };
}
