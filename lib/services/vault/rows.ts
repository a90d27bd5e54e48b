import { MillraceError } from '@/lib/errors';
import { type Credential, SECRET_FIELD } from '@/lib/graph/credentials/shapes';
import type { CredentialType } from '@/lib/graph/credentials/types';
import { describeMissing } from '@/lib/graph/problems';
import type { JsonObject } from '@/lib/json';
import type { VaultCipher } from '@/lib/platform/crypto';
import { ConflictError, type Sql } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Store } from '../store';

export interface Tokens {
  /** The same across renewals, and new with each sign-in. */
  grantId: string;
  access: string;
  refresh?: string;
  /** When to get the next one, a little before this one ends. */
  renewAt?: number;
}

export interface Contents {
  credential: Credential;
  tokens?: Tokens;
  updatedAt: number;
}

export interface Stored extends Contents {
  stamp: string;
}

interface Row {
  type: CredentialType;
  settings: string;
  ciphertext: string;
  stamp: string;
  updatedAt: number;
}

const COLUMNS = '"type", "settings", "ciphertext", "stamp", "updatedAt"';
const INSERT = `INSERT INTO "Credential" (${COLUMNS}, "workspaceId", "name") VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
const REPLACE = `UPDATE "Credential" SET (${COLUMNS}) = (?, ?, ?, ?, ?) WHERE "workspaceId" = ? AND "name" = ? AND "stamp" = ?`;

/** What a credential's ciphertext is bound to. */
export const placeOf = ({ workspaceId, name }: { workspaceId: string; name: string }) => `${workspaceId}/${name}`;

export const secretOf = (credential: Credential) => (credential as JsonObject)[SECRET_FIELD[credential.type]] as string;

export function settingsOf({ type, ...fields }: Credential): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([field]) => field !== SECRET_FIELD[type]));
}

/** A workspace's credentials in plain SQL, since runs read them and renew their tokens. */
export function createRows(store: Store, sql: Sql, cipher: VaultCipher) {
  const { workspaceId } = store;

  async function read(name: string): Promise<Stored | undefined> {
    let row: Row | undefined;
    const sealed = await cipher.load(placeOf({ workspaceId, name }), async () => {
      [row] = await store.select<Row>('Credential', COLUMNS, '"name" = ?', [name]);
      return row?.ciphertext;
    });
    if (!row || !sealed) return undefined;
    const { type, settings, stamp, updatedAt } = row;
    const { secret, tokens } = JSON.parse(sealed);
    return { credential: { ...JSON.parse(settings), type, [SECRET_FIELD[type]]: secret }, tokens, stamp, updatedAt };
  }

  const recent = store.recent('credentials', {
    load: read,
    sizeOf: (stored) => (stored ? JSON.stringify(stored).length : 0),
  });

  /** False if the row is no longer the one with that stamp. Without a stamp, false if there is a row. */
  async function write(name: string, { credential, tokens, updatedAt }: Contents, stamp?: string): Promise<boolean> {
    const settings = JSON.stringify(settingsOf(credential));
    const sealed = JSON.stringify({ secret: secretOf(credential), tokens });
    try {
      await cipher.store(sealed, placeOf({ workspaceId, name }), (ciphertext) => {
        const params = [credential.type, settings, ciphertext, newId('stamp'), new Date(updatedAt), workspaceId, name];
        return stamp === undefined
          ? { sql: INSERT, params, guarded: true }
          : { sql: REPLACE, params: [...params, stamp], guarded: true };
      });
      return true;
    } catch (error) {
      if (error instanceof ConflictError) return false;
      throw error;
    } finally {
      recent.forget(name);
    }
  }

  return {
    read,
    write,
    recent,

    /** Sets columns that are not sealed. False unless the credential exists and meets the condition. */
    async mark(name: string, change: string, condition: string, params: (string | Date | null)[]): Promise<boolean> {
      const update = `UPDATE "Credential" SET ${change} WHERE (${condition}) AND "workspaceId" = ? AND "name" = ? RETURNING "name"`;
      return (await sql.mutate(update, [...params, workspaceId, name])).length > 0;
    },
  };
}

export type Rows = ReturnType<typeof createRows>;

export function present(name: string, stored: Stored | undefined): Stored {
  if (stored) return stored;
  throw new MillraceError('UNKNOWN_RESOURCE', describeMissing('credential', name));
}
