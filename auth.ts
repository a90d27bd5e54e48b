import NextAuth, { CredentialsSignin } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { type SessionBridge, sessionCookie } from '@/lib/api/session';

/** Looked up for each request, because `next build` loads this file with no server around it. */
export function sessionBridge(): SessionBridge {
  if (!globalThis.millraceSessions) throw new Error('Sign-in needs the Millrace server. Start it with `npm start`.');
  return globalThis.millraceSessions;
}

export const { handlers } = NextAuth(() => {
  const { secret, publicUrl, verify } = sessionBridge();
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
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(form) {
          const result = await verify(form);
          if (typeof result === 'string') throw Object.assign(new CredentialsSignin(), { code: result });
          return result;
        },
      }),
    ],
  };
});
