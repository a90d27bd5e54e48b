import { hash } from 'node:crypto';
import { MillraceError, notFound } from '@/lib/errors';
import type { Credential } from '@/lib/graph/credentials/shapes';
import { hashToken, newToken, sign } from '@/lib/platform/crypto';
import { newId } from '@/lib/platform/ids';
import { settingsOf } from './rows';
import type { SignInAnswer } from './schema';
import { askForTokens } from './token-endpoint';
import type { Keeper } from './tokens';

const SIGN_IN_MS = 15 * 60_000;

const lapsed = () =>
  new MillraceError(
    'OAUTH_FAILED',
    'This sign-in has lapsed, was used already, or was begun by someone else or in another workspace. Connect the credential again.',
  );

/** The authorisation code flow. Only a hash of the sign-in is stored, and its PKCE verifier is derived. */
export function createSignIn({ rows, outbound }: Keeper, key: string) {
  const verifierOf = (state: string) => sign(key, `pkce ${state}`);
  /** Binds the code to the person who asked for it, and to the servers and hosts that they consented to. */
  const markOf = (credential: Credential, actor: string, state: string, redirectUri: string) =>
    hashToken(JSON.stringify([settingsOf(credential), actor, state, redirectUri]));

  async function read(name: string) {
    const stored = await rows.read(name);
    if (!stored) throw notFound('credential');
    const { credential } = stored;
    if (credential.type === 'oauth2' && credential.grant === 'authorization-code') return { ...stored, credential };
    throw new MillraceError('WRONG_CREDENTIAL_TYPE', `Nobody signs in for ${name}: it uses no authorisation code.`);
  }

  return {
    /** Where to send the person. The state begins with the credential's name, for the page that they come back to. */
    async begin(name: string, actor: string, redirectUri: string): Promise<{ url: string }> {
      const { credential } = await read(name);
      const state = [name, Date.now() + SIGN_IN_MS, newToken()].join('.');
      await rows.mark(name, '"signIn" = ?', 'TRUE', [markOf(credential, actor, state, redirectUri)]);
      const url = new URL(credential.authorizeUrl ?? '');
      const query = {
        response_type: 'code',
        client_id: credential.clientId,
        redirect_uri: redirectUri,
        scope: credential.scope,
        state,
        code_challenge: hash('sha256', verifierOf(state), 'base64url'),
        code_challenge_method: 'S256',
      };
      for (const [parameter, value] of Object.entries(query)) if (value) url.searchParams.set(parameter, value);
      return { url: url.href };
    },

    async finish(name: string, actor: string, { code, state, redirectUri }: SignInAnswer): Promise<void> {
      const { credential } = await read(name);
      const mark = markOf(credential, actor, state, redirectUri);
      const inTime = Number(state.split('.')[1]) > Date.now();
      if (!inTime || !(await rows.mark(name, '"signIn" = NULL', '"signIn" = ?', [mark]))) throw lapsed();
      const grant = {
        grant_type: 'authorization_code',
        code,
        redirect_uri: redirectUri,
        code_verifier: verifierOf(state),
      };
      const tokens = { ...(await askForTokens(outbound, name, credential, grant)), grantId: newId('grant') };
      for (;;) {
        const now = await read(name);
        if (markOf(now.credential, actor, state, redirectUri) !== mark) throw lapsed();
        if (await rows.write(name, { ...now, tokens, updatedAt: Date.now() }, now.stamp)) return;
      }
    },
  };
}
