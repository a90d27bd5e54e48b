import type { NextRequest } from 'next/server';
import NextAuth, { CredentialsSignin, type NextAuthConfig } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { ERRAND_COOKIE } from '@/components/accounts/errand';
import { CLIENT_HEADER, type SessionBridge, sessionCookie } from '@/lib/api/session';
import type { OidcSettings } from '@/lib/platform/settings';

/** Looked up for each request, because `next build` loads this file with no server around it. */
export function sessionBridge(): SessionBridge {
  if (!globalThis.millraceSessions) throw new Error('Sign-in needs the Millrace server. Start it with `npm start`.');
  return globalThis.millraceSessions;
}

const clientOf = (request: Request | undefined) => request?.headers.get(CLIENT_HEADER) ?? undefined;

const password = Credentials({
  credentials: { email: {}, password: {} },
  async authorize(form, request) {
    const outcome = await sessionBridge().verify(form, clientOf(request));
    if (typeof outcome === 'string') throw Object.assign(new CredentialsSignin(), { code: outcome });
    return outcome;
  },
});

const provider = (oidc: OidcSettings): NextAuthConfig['providers'][number] => ({
  ...oidc,
  id: 'oidc',
  type: 'oidc',
  checks: ['pkce', 'state', 'nonce'],
  // In the code flow, the address comes from the UserInfo endpoint. Many providers leave it out of the ID token.
  idToken: false,
});

function errandOf(request: NextRequest | undefined) {
  const cookie = new RegExp(`(?:^|; )${ERRAND_COOKIE}=(connect|join):([\\w.-]+)`);
  const [, kind, token] = cookie.exec(request?.headers.get('cookie') ?? '') ?? [];
  return kind ? { [kind]: token } : {};
}

export const { handlers } = NextAuth((request) => {
  const { secret, publicUrl, oidc, signOn, signOut } = sessionBridge();
  const { name, secure } = sessionCookie(publicUrl);
  return {
    secret,
    trustHost: true,
    useSecureCookies: secure,
    cookies: { sessionToken: { name } },
    session: { strategy: 'jwt' },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    // A wrong password is no fault of the server.
    logger: { error: (error) => error instanceof CredentialsSignin || console.error(error) },
    providers: oidc ? [password, provider(oidc)] : [password],
    events: {
      // next-auth serves a sign-out page of its own.
      async signOut(ended) {
        if ('token' in ended && ended.token?.sub) await signOut(ended.token.sub);
      },
    },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (!oidc || account?.type !== 'oidc') return true;
        const errand = errandOf(request);
        const outcome = await signOn(oidc.issuer, profile, errand, clientOf(request));
        if (typeof outcome === 'string') return `${errand.connect ? '/settings' : '/sign-in'}?error=${outcome}`;
        // The cookie is made of this object.
        Object.assign(user, outcome, { image: null });
        return true;
      },
    },
  };
});
