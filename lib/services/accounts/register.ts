import { MillraceError } from '@/lib/errors';
import { hashPassword } from '@/lib/platform/crypto';
import { ConflictError, type Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { RIGHTS_OF, type Role } from '@/lib/rights';
import { byPerson, recordIn } from '../audit/record';
import { limitUntilPaid } from '../billing/starter';
import { addWorkspace } from '../workspaces';
import type { Context } from './context';
import type { MeView, SignUp } from './schema';
import type { Account } from './sessions';

/** Gives a new account its first workspace, in the transaction that makes the account. */
export type Settle = (tables: Writer, user: Account) => Promise<Pick<MeView, 'workspace'> & { role: Role }>;

interface Newcomer extends Omit<Account, 'id'> {
  isOperator?: boolean;
  identity?: string;
  emailVerified?: boolean;
}

export async function inOwnWorkspace(
  tables: Writer,
  { id, name }: Account,
  ready?: MeView['workspace'],
): ReturnType<Settle> {
  const workspace = ready ?? (await addWorkspace(tables, `${name}'s workspace`));
  await tables.membership.create({ data: { workspaceId: workspace.id, userId: id, role: 'owner' } });
  await limitUntilPaid(tables, workspace.id, id);
  return { workspace, role: 'owner' };
}

export async function withPassword(
  { attempts }: Context,
  { name, email, password }: SignUp,
  client?: string,
): Promise<Newcomer> {
  await attempts.count('password', email, client);
  return { name, email, passwordHash: await hashPassword(password) };
}

export async function register({ unscoped }: Context, newcomer: Newcomer, settle: Settle) {
  const account = { id: newId('user'), isOperator: false, ...newcomer };
  const { workspace, role } = await unscoped
    .write(async (tables) => {
      const settled = await settle(tables, await tables.user.create({ data: account }));
      const deed = { action: 'sign-up', summary: 'Create their account', details: { role: settled.role } };
      await recordIn(tables, [null, settled.workspace.id], { ...byPerson(account), ...deed });
      return settled;
    })
    .catch((error) => {
      if (!(error instanceof ConflictError)) throw error;
      const message = 'An account with this e-mail address exists. Sign in instead.';
      throw new MillraceError('EMAIL_TAKEN', message, { details: { field: 'email' } });
    });
  const { id, name, email, isOperator } = account;
  const me: MeView = { user: { id, name, email, isOperator }, workspace, role, rights: [...RIGHTS_OF[role]] };
  return { account, me };
}
