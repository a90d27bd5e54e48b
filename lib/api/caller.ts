import type { IncomingHttpHeaders } from 'node:http';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import type { Services, WorkspaceServices } from '@/lib/services';
import { ALL_RIGHTS, RIGHTS, RIGHTS_OF, type Right } from '@/lib/services/access/rights';
import type { UserView } from '@/lib/services/accounts/schema';
import { sessionCookie } from './session';

export interface Caller {
  workspace: WorkspaceServices;
  /** A person's e-mail address, or the name of an API key. */
  actor: string;
  /** Null for an API key. */
  user: UserView | null;
  /** Undefined for a person. */
  keyId: string | undefined;
  rights: readonly Right[];
}

const BEARER = /^Bearer +(\S+)$/i;

const unauthorized = () =>
  new MillraceError('UNAUTHORIZED', 'Sign in, or send an API key in the header "Authorization: Bearer KEY".');

function isOwnSite({ host, origin, 'sec-fetch-site': site }: IncomingHttpHeaders, publicUrl?: string): boolean {
  // Even "same-site" is refused: it includes every other port of this host.
  if (site !== undefined) return site === 'same-origin' || site === 'none';
  // Browsers send Sec-Fetch-Site only over HTTPS and to loopback, but Origin with every request that can write.
  return origin === undefined || origin === publicUrl || origin === `http://${host}`;
}

export function refuseCrossSite(headers: IncomingHttpHeaders, { settings }: Platform): void {
  if (isOwnSite(headers, settings.publicUrl)) return;
  const message = 'This request came from another site. Use an API key, or behind a proxy set MILLRACE_PUBLIC_URL.';
  throw new MillraceError('CROSS_SITE_REQUEST', message);
}

async function byCookie(headers: IncomingHttpHeaders, platform: Platform, services: Services): Promise<Caller> {
  if (!headers.cookie) throw unauthorized();
  const { getToken } = await import('@auth/core/jwt');
  const token = await getToken({
    req: { headers: { cookie: headers.cookie } },
    cookieName: sessionCookie(platform.settings.publicUrl).name,
    secret: platform.keys.session,
  });
  const member = token?.sub && (await services.accounts.member(token.sub));
  if (!member) throw unauthorized();
  refuseCrossSite(headers, platform);
  return {
    workspace: services.workspace(member.workspaceId),
    actor: member.user.email,
    user: member.user,
    keyId: undefined,
    rights: RIGHTS_OF[member.role],
  };
}

/** A request with an Authorization header is judged by that alone. */
export async function identify(headers: IncomingHttpHeaders, platform: Platform, services: Services): Promise<Caller> {
  if (headers.authorization === undefined) return byCookie(headers, platform, services);
  const key = BEARER.exec(headers.authorization)?.[1];
  if (key === undefined) throw unauthorized();
  const { id, workspaceId, name } = await services.authenticate(key);
  return { workspace: services.workspace(workspaceId), actor: name, user: null, keyId: id, rights: ALL_RIGHTS };
}

export function demand({ rights, user }: Caller, right: Right): void {
  if (rights.includes(right)) return;
  const remedy = user ? 'Ask an admin for another role.' : 'Use a key with that scope.';
  throw new MillraceError('FORBIDDEN', `This needs the right "${right}" (${RIGHTS[right].toLowerCase()}). ${remedy}`);
}
