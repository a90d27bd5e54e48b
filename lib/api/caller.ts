import type { IncomingHttpHeaders } from 'node:http';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { RIGHTS, RIGHTS_OF, type Right, type Role } from '@/lib/rights';
import { failureRunOf } from '@/lib/runtime/triggers/failure-run';
import type { Services, WorkspaceServices } from '@/lib/services';
import type { Grantor } from '@/lib/services/access/grantor';
import type { UserView } from '@/lib/services/accounts/schema';
import { sessionCookie } from './session';

export interface Caller extends Grantor {
  workspace: WorkspaceServices;
  /** Null for an API key. */
  user: UserView | null;
  /** Null for an API key. */
  role: Role | null;
  emailConfirmed?: boolean;
  /** Undefined for a person. */
  keyId: string | undefined;
  /** The On Failure run that the request comes from. */
  failureRun?: string | undefined;
}

interface Request {
  method?: string | undefined;
  url?: string | undefined;
  headers: IncomingHttpHeaders;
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

/** The name of the session in the request's cookie, whether or not it has ended. */
export async function sessionNamed({ headers }: Request, platform: Platform): Promise<string | undefined> {
  if (!headers.cookie) return undefined;
  const { getToken } = await import('@auth/core/jwt');
  const token = await getToken({
    req: { headers: { cookie: headers.cookie } },
    cookieName: sessionCookie(platform.settings.publicUrl).name,
    secret: platform.keys.session,
  });
  return token?.sub;
}

async function sessionOf(request: Request, platform: Platform, { accounts }: Services, workspaceId?: string) {
  const name = await sessionNamed(request, platform);
  const session = name && (await accounts.session(name, workspaceId));
  if (!session) throw unauthorized();
  refuseCrossSite(request.headers, platform);
  return session;
}

/** Tabs share the cookie, so each request names its workspace. A link or an event stream can do so only in its address. */
const workspaceNamed = ({ headers, url = '' }: Request) =>
  headers['millrace-workspace']?.toString() ?? new URLSearchParams(url.split('?')[1]).get('workspace') ?? undefined;

async function byCookie(request: Request, platform: Platform, services: Services): Promise<Caller> {
  const { user, membership, isAmbiguous } = await sessionOf(request, platform, services, workspaceNamed(request));
  if (!membership) throw new MillraceError('NOT_A_MEMBER', 'You are not a member of this workspace.');
  if (isAmbiguous && request.method !== 'GET')
    throw new MillraceError(
      'INVALID_REQUEST',
      'You have several workspaces. Name one in the header "Millrace-Workspace".',
    );
  return {
    workspace: services.workspace(membership.workspaceId),
    actor: user.email,
    user,
    role: membership.role,
    emailConfirmed: membership.emailConfirmed,
    keyId: undefined,
    rights: RIGHTS_OF[membership.role],
    personId: user.id,
    expiresAt: null,
  };
}

async function byKey(authorization: string, services: Services, failureRun?: string): Promise<Caller> {
  const key = BEARER.exec(authorization)?.[1];
  if (key === undefined) throw unauthorized();
  const { id, workspaceId, name, rights, makerId, expiresAt } = await services.authenticate(key);
  const workspace = services.workspace(workspaceId);
  return {
    workspace,
    actor: name,
    user: null,
    role: null,
    keyId: id,
    rights,
    personId: makerId,
    expiresAt,
    failureRun,
  };
}

/** A request with an Authorization header is judged by that alone. */
export function identify(request: Request, platform: Platform, services: Services): Promise<Caller> {
  const { authorization } = request.headers;
  if (authorization === undefined) return byCookie(request, platform, services);
  return byKey(authorization, services, failureRunOf(request.headers));
}

/** Whoever is signed in, in a workspace or not. */
export async function identifyPerson(request: Request, platform: Platform, services: Services): Promise<UserView> {
  const { authorization } = request.headers;
  if (authorization === undefined) return (await sessionOf(request, platform, services)).user;
  await byKey(authorization, services);
  throw needsPerson();
}

export const needsPerson = () => new MillraceError('FORBIDDEN', 'An API key cannot do this. Sign in.');

export function demand({ rights, user }: Caller, right: Right): void {
  if (rights.includes(right)) return;
  const remedy = user ? 'Ask an admin for another role.' : 'Use a key with that scope.';
  throw new MillraceError('FORBIDDEN', `This needs the right "${right}" (${RIGHTS[right].toLowerCase()}). ${remedy}`);
}
