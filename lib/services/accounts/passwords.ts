import { MillraceError, notFound } from '@/lib/errors';
import { hashPassword, verifyPassword } from '@/lib/platform/crypto';
import { revokeGrants } from '../keys/holders';
import type { Context } from './context';
import { type PasswordChange, type PasswordReset, type SignUp, signIn } from './schema';
import { type Account, type SessionUser, sessionUser } from './sessions';

const RESET_TEXT = `Someone asked to reset the password of your Millrace account. The link works once, for an hour.

If that was not you, do nothing: your password stays as it is.`;
const NO_PASSWORD_TEXT =
  'Someone asked to reset the password of your Millrace account. It has none: use single sign-on.';

const staleLink = () => new MillraceError('INVALID_LINK', 'This link has expired or has been used. Ask for a new one.');
const wrongPassword = () =>
  new MillraceError('WRONG_PASSWORD', 'This is not your current password.', { details: { field: 'current' } });

export function createPasswords({ unscoped, attempts, tickets, audit, mail, forgetKeys }: Context) {
  const find = (email: string) => unscoped.read(({ user }) => user.findUnique({ where: { email } }));

  async function matches(user: Account | null, password: string): Promise<boolean> {
    if (user?.passwordHash) return verifyPassword(password, user.passwordHash);
    // The same work as for a known address, so that the time taken does not tell them apart.
    await hashPassword(password);
    return false;
  }

  /** Whoever had the old password may have connected an identity of their own, so that goes with it. */
  async function replace(account: Account, { password, revokeKeys }: Omit<PasswordReset, 'token'>, more = {}) {
    const data = { passwordHash: await hashPassword(password), identity: null, ...more };
    const revoked = await unscoped.write(async (tables) => {
      const { count } = await tables.user.updateMany({
        where: { id: account.id, passwordHash: account.passwordHash },
        data,
      });
      if (count === 0) throw new MillraceError('REVISION_MISMATCH', 'The password has just been changed elsewhere.');
      return revokeKeys ? revokeGrants(tables, account.id) : [];
    });
    forgetKeys(revoked);
    await attempts.clear(account.email);
  }

  async function reset(account: Account, change: Omit<PasswordReset, 'token'>, way: string, more = {}) {
    const details = { with: way, revokeKeys: change.revokeKeys };
    const entry = await audit.ofAccount(account, 'password-reset', 'Reset their password', details);
    await audit.during(entry, () => replace(account, change, more));
  }

  /** A session alone may be a stolen one, or an unattended screen. */
  async function prove(email: string, password: string): Promise<Account> {
    await attempts.count('password', email);
    const found = await find(email);
    if (!found || !(await matches(found, password))) throw wrongPassword();
    await attempts.clear(email);
    return found;
  }

  return {
    /** Takes a sign-in form as it was sent. Resolves to nothing unless its address and password belong together. */
    async verify(form: unknown, client?: string): Promise<SessionUser | undefined> {
      const { data } = signIn.safeParse(form);
      if (!data) return undefined;
      await attempts.count('password', data.email, client);
      const found = await find(data.email);
      const isRight = await matches(found, data.password);
      if (!found) return undefined;
      if (!isRight) {
        await audit.recordOfAccount(found, 'sign-in-failed', 'Fail to sign in', { from: client });
        return undefined;
      }
      await attempts.clear(data.email);
      await audit.recordOfAccount(found, 'sign-in', 'Sign in', { with: 'password', from: client });
      return sessionUser(found);
    },

    async changePassword(email: string, { current, ...change }: PasswordChange): Promise<void> {
      const found = await prove(email, current);
      const details = { revokeKeys: change.revokeKeys };
      const entry = await audit.ofAccount(found, 'password-change', 'Change their password', details);
      await audit.during(entry, () => replace(found, change));
    },

    /** For what a stolen session must not be enough. */
    async demandPassword(email: string, password: string | undefined): Promise<void> {
      if (password === undefined)
        throw new MillraceError('WRONG_PASSWORD', 'Confirm this with your password.', {
          details: { field: 'current' },
        });
      await prove(email, password);
    },

    /** Leave to connect an identity at the OpenID provider to this account. */
    connectTicket: async (email: string, password: string) =>
      tickets.issue('connect', await prove(email, password)).ticket,

    /** Answers alike whether or not the address has an account. */
    async mailResetLink(to: string, client?: string): Promise<void> {
      if (!(await mail.isSetUp()))
        throw new MillraceError('MAIL_NOT_SET_UP', 'This server sends no mail. Ask its operator for a new password.');
      await attempts.count('reset', to, client);
      const found = await find(to);
      if (!found) return;
      const { ticket, expiresAt } = tickets.issue('reset', found);
      // A password would let someone in whom the OpenID provider has since shut out.
      const letter = found.passwordHash
        ? { text: RESET_TEXT, link: { label: 'Choose a new password', path: `/reset#token=${ticket}` } }
        : { text: NO_PASSWORD_TEXT, link: { label: 'Sign in', path: '/sign-in' } };
      await mail.send({ to, subject: 'Reset your Millrace password', expiresAt, ...letter });
    },

    async resetByLink({ token, ...change }: PasswordReset): Promise<{ email: string }> {
      const found = await tickets.holder('reset', token);
      if (!found) throw staleLink();
      await attempts.count('password', token);
      await reset(found, change, 'link', { emailVerified: true });
      return { email: found.email };
    },

    async resetPassword({ email, password }: Pick<SignUp, 'email' | 'password'>, revokeKeys = true): Promise<void> {
      const found = await find(email);
      if (!found) throw notFound('account');
      await reset(found, { password, revokeKeys }, 'command line');
    },
  };
}
