import { MillraceError, notFound } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { hashToken } from '@/lib/platform/crypto';
import type { Role } from '@/lib/rights';
import { seededForFirstAccount } from '../gallery/first-account';
import { createAttempts } from './attempts';
import type { Context } from './context';
import { createJoining } from './joining';
import { createPasswords } from './passwords';
import { inOwnWorkspace, register, type Settle, withPassword } from './register';
import type { AccountView, InstanceView, MeView, Setup, SignUp, UserView } from './schema';
import { endSession, findSession } from './sessions';
import { createSingleSignOn } from './single-sign-on';
import { createTickets } from './tickets';

const SIGN_UP = 'signUp';
const OPERATOR = 'operator';

const READ_INSTANCE = `SELECT EXISTS (SELECT 1 FROM "User") AS "hasUsers",
  (SELECT "value" FROM "InstanceSetting" WHERE "name" = ?) AS "signUp"`;

const alreadySetUp = () => new MillraceError('ALREADY_SET_UP', 'The first account already exists. Sign in instead.');

/** Of setups that race, only one can add this row. */
const asOperator: Settle = async (tables, user) => {
  await tables.instanceSetting.create({ data: { name: OPERATOR, value: user.id } });
  return inOwnWorkspace(tables, user, await seededForFirstAccount(tables));
};

export function createAccounts(platform: Platform, shared: Pick<Context, 'audit' | 'mail' | 'forgetKeys'>) {
  const { sql, unscoped } = platform.database;
  const setupToken = hashToken(`setup ${platform.keys.session}`);

  async function policy() {
    const [row] = await sql.query<{ hasUsers: number; signUp: string | null }>(READ_INSTANCE, [SIGN_UP]);
    const needsSetup = !row?.hasUsers;
    return { needsSetup, signUpOpen: !needsSetup && row?.signUp === 'open' };
  }

  const context: Context = {
    ...shared,
    sql,
    unscoped,
    attempts: createAttempts(sql),
    tickets: createTickets(unscoped, platform.keys.session),
    isSignUpOpen: async () => (await policy()).signUpOpen,
  };

  return {
    ...createPasswords(context),
    ...createJoining(context),
    signOn: createSingleSignOn(context),
    session: (name: string, workspaceId?: string) => findSession(sql, name, workspaceId),
    signOut: (name: string) => endSession(sql, name),
    /** Makes the operator's account while there is none. Every process of the installation has the same. */
    setupToken,

    instance: async (): Promise<InstanceView> => ({
      ...(await policy()),
      sendsMail: await shared.mail.isSetUp(),
      singleSignOn: platform.settings.oidc?.name ?? null,
    }),

    async setUp({ token, ...form }: Setup): Promise<MeView> {
      if (!(await policy()).needsSetup) throw alreadySetUp();
      // Hashes are compared, so the time taken says nothing about the token.
      if (hashToken(token) !== hashToken(setupToken)) {
        const message = 'This setup link is not valid. Open the one that the server printed when it started.';
        throw new MillraceError('INVALID_SETUP_TOKEN', message);
      }
      const operator = { ...(await withPassword(context, form)), isOperator: true };
      const { me } = await register(context, operator, asOperator).catch((error) => {
        throw error.code === 'EMAIL_TAKEN' ? alreadySetUp() : error;
      });
      return me;
    },

    async signUp(form: SignUp, client?: string): Promise<MeView> {
      if (!(await context.isSignUpOpen()))
        throw new MillraceError('SIGN_UP_CLOSED', 'Sign-up is closed. Ask for an invitation to a workspace.');
      return (await register(context, await withPassword(context, form, client), inOwnWorkspace)).me;
    },

    async setSignUpOpen(isOpen: boolean): Promise<void> {
      const value = isOpen ? 'open' : 'closed';
      await unscoped.write(({ instanceSetting }) =>
        instanceSetting.upsert({ where: { name: SIGN_UP }, create: { name: SIGN_UP, value }, update: { value } }),
      );
    },

    async describe(person: UserView): Promise<AccountView> {
      const memberships = { select: { role: true, workspace: { select: { id: true, name: true } } } };
      const found = await unscoped.read(({ user }) =>
        user.findUnique({ where: { id: person.id }, include: { memberships } }),
      );
      if (!found) throw notFound('account');
      const workspaces = found.memberships
        .map(({ workspace, role }) => ({ ...workspace, role: role as Role }))
        .sort((a, b) => a.name.localeCompare(b.name));
      const isOwner = workspaces.some(({ role }) => role === 'owner');
      return {
        ...person,
        workspaces,
        hasPassword: found.passwordHash !== null,
        hasSingleSignOn: found.identity?.startsWith(`${platform.settings.oidc?.issuer} `) ?? false,
        // Otherwise an invitation to look at one workspace would open the server as sign-up does.
        canCreateWorkspaces: person.isOperator || isOwner || (await context.isSignUpOpen()),
      };
    },
  };
}
