import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, MillraceError } from '@/lib/errors';
import type { Credential } from '@/lib/graph/credentials/shapes';
import { newId } from '@/lib/platform/ids';
import type { Outbound } from '@/lib/platform/outbound';
import { present, type Rows, type Stored, type Tokens } from './rows';
import { askForTokens, TOKEN_TIMEOUT_MS } from './token-endpoint';

/** A workspace's credentials, and its way to their token endpoints. */
export interface Keeper {
  rows: Rows;
  outbound: Outbound;
}

/** Outlasts the token request and the write after it. A process that dies holds up the others for this long. */
const LEASE_MS = TOKEN_TIMEOUT_MS + 10_000;
const POLL_MS = 100;
const OUTAGE_PAUSE_MS = 500;

/** The renewals under way in this process, by the cached reading that called for them. Others wait at the lease. */
const renewals = new WeakMap<Stored, Promise<Stored>>();

const isUsable = ({ tokens }: Stored, refused: string | undefined) =>
  tokens !== undefined && tokens.access !== refused && (tokens.renewAt ?? Infinity) > Date.now();

export const canRenew = ({ credential, tokens }: Stored) =>
  credential.type === 'oauth2' && (credential.grant === 'client-credentials' || tokens?.refresh !== undefined);

function grantFor(name: string, { grant, scope }: Credential<'oauth2'>, tokens?: Tokens): Record<string, string> {
  if (grant === 'client-credentials') return { grant_type: 'client_credentials', ...(scope && { scope }) };
  if (tokens?.refresh) return { grant_type: 'refresh_token', refresh_token: tokens.refresh };
  const state = tokens ? 'has a token that has ended and cannot be renewed' : 'is not connected yet';
  throw new MillraceError('NOT_CONNECTED', `The credential ${name} ${state}. Connect it under Credentials.`);
}

/** Stores renewed tokens through an edit or an outage, since the provider may have withdrawn the ones before them. */
async function keep(rows: Rows, name: string, before: Stored, tokens: Tokens): Promise<void> {
  for (;;) {
    try {
      const now = await rows.read(name);
      const sameGrant = now?.stamp === before.stamp || now?.tokens?.grantId === tokens.grantId;
      if (!now || !sameGrant || (await rows.write(name, { ...now, tokens }, now.stamp))) return;
    } catch (error) {
      if (!hasCode(error, 'DATABASE_UNAVAILABLE')) throw error;
      await sleep(OUTAGE_PAUSE_MS, undefined, { ref: false });
    }
  }
}

async function renew({ rows, outbound }: Keeper, name: string, refused: string | undefined): Promise<Stored> {
  for (;;) {
    const stored = present(name, await rows.read(name));
    const { credential, tokens, stamp } = stored;
    if (credential.type !== 'oauth2' || isUsable(stored, refused)) {
      rows.recent.forget(name);
      return stored;
    }
    const grant = grantFor(name, credential, tokens);
    const until = new Date(Date.now() + LEASE_MS);
    const free = '"stamp" = ? AND ("renewingUntil" IS NULL OR "renewingUntil" < ?)';
    if (!(await rows.mark(name, '"renewingUntil" = ?', free, [until, stamp, new Date()]))) {
      await sleep(POLL_MS);
      continue;
    }
    try {
      const got = await askForTokens(outbound, name, credential, grant);
      const renewed = { ...got, refresh: got.refresh ?? tokens?.refresh, grantId: tokens?.grantId ?? newId('grant') };
      await keep(rows, name, stored, renewed);
      return { ...stored, tokens: renewed };
    } finally {
      await rows.mark(name, '"renewingUntil" = NULL', '"renewingUntil" = ?', [until]);
    }
  }
}

/** The credential, with an access token that is good now if it is one of OAuth2. `refused` is a token that got a 401. */
export async function ready(keeper: Keeper, name: string, refused?: string): Promise<Stored> {
  const stored = present(name, await keeper.rows.recent.get(name));
  if (stored.credential.type !== 'oauth2' || isUsable(stored, refused)) return stored;
  const renewal = renewals.get(stored) ?? renew(keeper, name, refused).finally(() => renewals.delete(stored));
  renewals.set(stored, renewal);
  return renewal;
}
