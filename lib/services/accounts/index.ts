import { MillraceError, notFound } from '@/lib/errors';
import { hashPassword, hashToken, verifyPassword } from '@/lib/platform/crypto';
import { ConflictError, type Database } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { RIGHTS_OF, type Role } from '../access/rights';
import { addWorkspace } from '../workspaces';
import { createAttempts } from './attempts';
import { type InstanceView, type MeView, type Setup, type SignUp, signIn, type UserView } from './schema';

const SIGN_UP = 'signUp';
const OPERATOR = 'operator';

const READ_INSTANCE = `SELECT EXISTS (SELECT 1 FROM "User") AS "hasUsers",
  (SELECT "value" FROM "InstanceSetting" WHERE "name" = ?) AS "signUp"`;
const READ_MEMBER = `SELECT "role", "name", "email", "isOperator", "passwordHash", "workspaceId" FROM "User"
  JOIN "Membership" ON "userId" = "id" WHERE "id" = ? ORDER BY "workspaceId" LIMIT 1`;

/** What a session names its user by. It changes with the password, so a new password ends every session. */
const subjectOf = (id: string, passwordHash: string) => `${id}.${hashToken(passwordHash).slice(0, 16)}`;

const alreadySetUp = () => new MillraceError('ALREADY_SET_UP', 'The first account already exists. Sign in instead.');

export function createAccounts({ sql, unscoped }: Database, sessionKey: string) {
  const attempts = createAttempts(sql);
  const setupToken = hashToken(`setup ${sessionKey}`);

  async function instance(): Promise<InstanceView> {
    const [row] = await sql.query<{ hasUsers: number; signUp: string | null }>(READ_INSTANCE, [SIGN_UP]);
    const needsSetup = !row?.hasUsers;
    return { needsSetup, signUpOpen: !needsSetup && row?.signUp === 'open' };
  }

  async function register({ name, email, password }: SignUp, isOperator: boolean): Promise<MeView> {
    await attempts.count(email);
    const [id, passwordHash] = [newId('user'), await hashPassword(password)];
    try {
      return await unscoped.write(async (tables) => {
        // Of setups that race, only one can add this row.
        if (isOperator) await tables.instanceSetting.create({ data: { name: OPERATOR, value: id } });
        await tables.user.create({ data: { id, name, email, passwordHash, isOperator } });
        const workspace = await addWorkspace(tables, `${name}'s workspace`);
        await tables.membership.create({ data: { workspaceId: workspace.id, userId: id, role: 'owner' } });
        return { user: { name, email, isOperator }, workspace, rights: [...RIGHTS_OF.owner] };
      });
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      if (isOperator) throw alreadySetUp();
      const message = 'An account with this e-mail address exists. Sign in instead.';
      throw new MillraceError('EMAIL_TAKEN', message, { details: { field: 'email' } });
    }
  }

  return {
    instance,
    /** Makes the operator's account while there is none. Every process of the installation has the same. */
    setupToken,

    async setUp({ token, ...account }: Setup): Promise<MeView> {
      if (!(await instance()).needsSetup) throw alreadySetUp();
      // Hashes are compared, so the time taken says nothing about the token.
      if (hashToken(token) !== hashToken(setupToken)) {
        const message = 'This setup link is not valid. Open the one that the server printed when it started.';
        throw new MillraceError('INVALID_SETUP_TOKEN', message);
      }
      return register(account, true);
    },

    async signUp(account: SignUp): Promise<MeView> {
      if (!(await instance()).signUpOpen) {
        throw new MillraceError('SIGN_UP_CLOSED', 'Sign-up is closed. Ask the operator to open it.');
      }
      return register(account, false);
    },

    async setSignUpOpen(isOpen: boolean): Promise<void> {
      const value = isOpen ? 'open' : 'closed';
      await unscoped.write(({ instanceSetting }) =>
        instanceSetting.upsert({ where: { name: SIGN_UP }, create: { name: SIGN_UP, value }, update: { value } }),
      );
    },

    /** Takes a sign-in form as it was sent. Resolves to nothing unless its address and password belong together. `id` is for the session. */
    async verify(form: unknown): Promise<{ id: string; name: string; email: string } | undefined> {
      const { data } = signIn.safeParse(form);
      if (!data) return undefined;
      const { email, password } = data;
      await attempts.count(email);
      const found = await unscoped.read(({ user }) => user.findUnique({ where: { email } }));
      if (!found) {
        // The same work as for a known address, so that the time taken does not tell them apart.
        await hashPassword(password);
        return undefined;
      }
      if (!(await verifyPassword(password, found.passwordHash))) return undefined;
      await attempts.clear(email);
      return { id: subjectOf(found.id, found.passwordHash), name: found.name, email };
    },

    async resetPassword({ email, password }: Pick<SignUp, 'email' | 'password'>): Promise<void> {
      const data = { passwordHash: await hashPassword(password) };
      const { count } = await unscoped.write(({ user }) => user.updateMany({ where: { email }, data }));
      if (count === 0) throw notFound('account');
    },

    /** A person works in their first workspace. Resolves to nothing if the account or its last membership is gone. */
    async member(subject: string): Promise<{ user: UserView; workspaceId: string; role: Role } | undefined> {
      type Row = {
        name: string;
        email: string;
        isOperator: number;
        passwordHash: string;
        workspaceId: string;
        role: Role;
      };
      const [userId = ''] = subject.split('.');
      const [row] = await sql.query<Row>(READ_MEMBER, [userId]);
      if (!row || subjectOf(userId, row.passwordHash) !== subject) return undefined;
      const { name, email, isOperator, workspaceId, role } = row;
      return { user: { name, email, isOperator: isOperator === 1 }, workspaceId, role };
    },
  };
}
