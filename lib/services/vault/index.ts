import { hasCode, MillraceError, notFound } from '@/lib/errors';
import type { CredentialInput } from '@/lib/graph/credentials/shapes';
import type { CredentialType } from '@/lib/graph/credentials/types';
import { LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import type { Outbound } from '@/lib/platform/outbound';
import type { Revealed } from '@/lib/platform/secrets';
import { withinSize } from '../size';
import type { Store } from '../store';
import { createUses } from '../uses';
import { changed } from './changes';
import { createRows, type Stored, secretOf } from './rows';
import type { CredentialView } from './schema';
import { createSignIn } from './sign-in';
import { testCredential } from './trial';
import { type CredentialUser, credentialsFor, revealOne } from './use';

export { placeOf } from './rows';

interface Listed {
  name: string;
  type: CredentialType;
  settings: string;
  updatedAt: number;
}

const NAMED_USERS = 5;

export function createVault(store: Store, { keys, database }: Platform, outbound: Outbound) {
  const rows = createRows(store, database.sql, keys.vault);
  const keeper = { rows, outbound };

  /** A credential whose secret is damaged can still be listed and replaced. */
  const unlessDamaged = (name: string): Promise<Stored | undefined> =>
    rows.read(name).catch((error) => (hasCode(error, 'SECRET_UNREADABLE') ? undefined : Promise.reject(error)));

  async function views(withSettings: boolean, where?: string, params?: string[]): Promise<CredentialView[]> {
    const listed = await store.select<Listed>('Credential', '"name", "type", "settings", "updatedAt"', where, params);
    const found: CredentialView[] = [];
    for (const { name, type, updatedAt, ...row } of listed.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { hosts, ...settings } = JSON.parse(row.settings);
      const connected = settings.grant === 'authorization-code' ? !!(await unlessDamaged(name))?.tokens : undefined;
      found.push({
        name,
        type,
        hosts,
        connected,
        updatedAt: new Date(updatedAt).toISOString(),
        ...(withSettings && { settings }),
      });
    }
    return found;
  }

  async function refuseWhenFull(): Promise<void> {
    const [row] = await store.select<{ count: number }>('Credential', 'COUNT(*) AS "count"');
    if ((row?.count ?? 0) < LIMITS.credentialsPerWorkspace) return;
    const message = `A workspace has at most ${LIMITS.credentialsPerWorkspace} credentials. Delete one first.`;
    throw new MillraceError('LIMIT_EXCEEDED', message);
  }

  async function refuseWhenUsed(name: string): Promise<void> {
    const uses = (await createUses(store).byName('credential')).get(name) ?? [];
    if (uses.length === 0) return;
    const names = uses.slice(0, NAMED_USERS).map((use) => `"${use.name}"`);
    const others = uses.length > NAMED_USERS ? ` and ${uses.length - NAMED_USERS} more` : '';
    const message = `${name} is used by ${names.join(', ')}${others}, which would fail without it. Add ?force=true to delete it all the same.`;
    throw new MillraceError('IN_USE', message, { details: { uses } });
  }

  return {
    signIn: createSignIn(keeper, keys.session),
    test: (name: string) => testCredential(keeper, name),
    list: ({ withSettings = false } = {}) => views(withSettings),

    /** For runs and channels alone: no route gives a secret back. */
    usedBy: (user: CredentialUser) => credentialsFor(keeper, user),

    /** What each `${credential.NAME}` stands for. A name with no credential is absent. */
    async reveal(names: string[]): Promise<ReadonlyMap<string, Revealed>> {
      const revealed = new Map<string, Revealed>();
      for (const name of names) {
        const found = await revealOne(keeper, name);
        if (found) revealed.set(name, found);
      }
      return revealed;
    },

    async put(name: string, input: CredentialInput, { onlyNew = false } = {}): Promise<CredentialView> {
      for (;;) {
        const [row] = await store.select<{ stamp: string }>('Credential', '"stamp"', '"name" = ?', [name]);
        if (row && onlyNew) {
          const message = `A credential named ${name} exists. Choose another name, or change that one.`;
          throw new MillraceError('NAME_TAKEN', message, { details: { field: 'name' } });
        }
        if (!row) await refuseWhenFull();
        const after = changed(row && (await unlessDamaged(name)), input);
        withinSize(secretOf(after.credential), LIMITS.credentialBytes, 'credential');
        if (!(await rows.write(name, after, row?.stamp))) continue;
        const [view] = await views(true, '"name" = ?', [name]);
        if (!view) throw notFound('credential');
        return view;
      }
    },

    async remove(name: string, { force = false } = {}): Promise<void> {
      const [row] = await store.select('Credential', '"name"', '"name" = ?', [name]);
      if (!row) throw notFound('credential');
      if (!force) await refuseWhenUsed(name);
      await store.write(({ credential }) => credential.deleteMany({ where: { name } }));
      rows.recent.forget(name);
    },
  };
}
