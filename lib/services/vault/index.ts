import { notFound } from '@/lib/errors';
import type { CredentialInput } from '@/lib/graph/credentials/shapes';
import type { CredentialType } from '@/lib/graph/credentials/types';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import { hasCode } from '@/lib/platform/disk';
import type { Outbound } from '@/lib/platform/outbound';
import type { Revealed } from '@/lib/platform/secrets';
import { withinSize } from '../size';
import type { Store } from '../store';
import { changed } from './changes';
import { createRows, secretOf } from './rows';
import type { CredentialView } from './schema';
import { type CredentialUser, credentialsFor, revealOne } from './use';

export { placeOf } from './rows';

interface Listed {
  name: string;
  type: CredentialType;
  settings: string;
  updatedAt: number;
}

function toView({ name, type, settings, updatedAt }: Listed): CredentialView {
  return { name, type, hosts: JSON.parse(settings).hosts, updatedAt: new Date(updatedAt).toISOString() };
}

export function createVault(store: Store, { keys, database }: Platform, outbound: Outbound) {
  const rows = createRows(store, database.sql, keys.vault);
  const keeper = { rows, outbound };

  /** A damaged secret can still be replaced. */
  async function readForChange(name: string) {
    try {
      const stored = await rows.read(name);
      return { before: stored, stamp: stored?.stamp };
    } catch (error) {
      if (!hasCode(error, 'SECRET_UNREADABLE')) throw error;
      const [row] = await store.select<{ stamp: string }>('Credential', '"stamp"', '"name" = ?', [name]);
      return { before: undefined, stamp: row?.stamp };
    }
  }

  return {
    /** For runs and channels alone: no route gives a secret back. */
    usedBy: (user: CredentialUser) => credentialsFor(keeper, user),

    /** What each `${credential.NAME}` stands for. A name with no such credential is absent. */
    async reveal(names: string[]): Promise<ReadonlyMap<string, Revealed>> {
      const revealed = new Map<string, Revealed>();
      for (const name of names) {
        const found = await revealOne(keeper, name);
        if (found) revealed.set(name, found);
      }
      return revealed;
    },

    async list(): Promise<CredentialView[]> {
      const listed = await store.select<Listed>('Credential', '"name", "type", "settings", "updatedAt"');
      return listed.map(toView).sort((a, b) => (a.name < b.name ? -1 : 1));
    },

    async put(name: string, input: CredentialInput): Promise<CredentialView> {
      for (;;) {
        const { before, stamp } = await readForChange(name);
        const after = changed(before, input);
        withinSize(secretOf(after.credential), LIMITS.credentialBytes, 'credential');
        if (!(await rows.write(name, after, stamp))) continue;
        const { type, hosts } = after.credential;
        return { name, type, hosts, updatedAt: new Date(after.updatedAt).toISOString() };
      }
    },

    async remove(name: string): Promise<void> {
      const { count } = await store.write(({ credential }) => credential.deleteMany({ where: { name } }));
      if (count === 0) throw notFound('credential');
      rows.recent.forget(name);
    },
  };
}
