import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { ConflictError } from '@/lib/platform/database';
import type { Context } from './context';
import { invitationFor, join } from './joining';
import { inOwnWorkspace, register } from './register';
import { emailAddress } from './schema';
import { type Account, type SessionUser, sessionUser } from './sessions';

/** Claims of OpenID Connect Core, section 5.1. Amazon Cognito sends `email_verified` as text. */
const profile = z.object({
  sub: z.string().min(1),
  name: z.string().trim().catch(''),
  email: emailAddress.catch(''),
  email_verified: z
    .union([z.literal(true), z.literal('true')])
    .optional()
    .catch(undefined),
});

/** What the person set out to do before leaving for the provider. */
export interface Errand {
  /** From `connectTicket`. */
  connect?: string | undefined;
  /** An invitation's token. */
  join?: string | undefined;
}

const refusal = (code: string) => new MillraceError(code, 'Single sign-on was refused.');

export function createSingleSignOn(context: Context) {
  const { unscoped, tickets, audit } = context;
  const find = (where: { email: string } | { identity: string }) =>
    unscoped.read(({ user }) => user.findUnique({ where }));

  async function connect(account: Account, identity: string, verifiedEmail: string | undefined): Promise<Account> {
    const data = { identity, ...(account.email === verifiedEmail && { emailVerified: true }) };
    await audit.during(await audit.ofAccount(account, 'sso-connect', 'Connect single sign-on'), () =>
      unscoped
        .write(({ user }) => user.updateMany({ where: { id: account.id, passwordHash: account.passwordHash }, data }))
        .catch((error) => {
          throw error instanceof ConflictError ? refusal('IDENTITY_TAKEN') : error;
        }),
    );
    return account;
  }

  async function admit(newcomer: { name: string; email: string; identity: string }, token?: string): Promise<Account> {
    const invitation = token ? await invitationFor(context, token, newcomer.email) : undefined;
    if (!invitation && !(await context.isSignUpOpen())) throw refusal('SIGN_UP_CLOSED');
    const fields = { ...newcomer, passwordHash: null, emailVerified: true };
    return (await register(context, fields, invitation?.settle ?? inOwnWorkspace)).account;
  }

  async function accountOf(issuer: string, claims: unknown, errand: Errand): Promise<Account> {
    const { sub, name, email, email_verified } = profile.parse(claims);
    const identity = `${issuer} ${sub}`;
    const verified = (email_verified && email) || undefined;
    if (errand.connect) {
      const holder = await tickets.holder('connect', errand.connect);
      if (!holder) throw refusal('INVALID_LINK');
      return connect(holder, identity, verified);
    }

    let account: Account | null = await find({ identity });
    if (!account) {
      if (!verified) throw refusal('ADDRESS_NOT_VERIFIED');
      const namesake = await find({ email });
      if (!namesake) return admit({ name: (name || email).slice(0, 200), email, identity }, errand.join);
      // Anyone can type another's address into a sign-up form, and a provider can give an address to someone new.
      if (!namesake.emailVerified || namesake.identity?.startsWith(`${issuer} `)) throw refusal('EMAIL_TAKEN');
      account = await connect(namesake, identity, verified);
    }
    if (errand.join) await join(context, account, errand.join);
    return account;
  }

  /** Takes the claims that next-auth has had from `issuer`. The page puts the code of a refusal into words. */
  return async (issuer: string, claims: unknown, errand: Errand, client?: string): Promise<SessionUser> => {
    const account = await accountOf(issuer, claims, errand);
    await audit.recordOfAccount(account, 'sign-in', 'Sign in', { with: 'single sign-on', from: client });
    return sessionUser(account);
  };
}
