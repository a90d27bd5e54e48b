import type { OidcSettings } from '@/lib/platform/settings';
import type { SessionUser } from '@/lib/services/accounts/sessions';
import type { Errand } from '@/lib/services/accounts/single-sign-on';

/** A refusal is its code, because `instanceof` fails across the border. */
type Outcome = Promise<SessionUser | string>;

/** What next-auth needs from the server. Next.js bundles its own modules, so only `globalThis` is shared with it. */
export interface SessionBridge {
  secret: string;
  publicUrl: string | undefined;
  oidc: OidcSettings | undefined;
  verify(form: unknown, client: string | undefined): Outcome;
  signOn(issuer: string, claims: unknown, errand: Errand, client: string | undefined): Outcome;
  signOut(session: string): Promise<void>;
}

/** The server tells Next.js the caller's address in this header. */
export const CLIENT_HEADER = 'millrace-client';

declare global {
  var millraceSessions: SessionBridge | undefined;
}

/** The cookie that next-auth writes and the API reads. Its name is also the salt of its encryption. */
export function sessionCookie(publicUrl: string | undefined) {
  const secure = publicUrl?.startsWith('https:') ?? false;
  return { name: `${secure ? '__Host-' : ''}millrace.session`, secure };
}
