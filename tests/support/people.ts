import { encode } from '@auth/core/jwt';
import { sessionCookie } from '@/lib/api/session';
import { newId } from '@/lib/platform/ids';
import { sessionUser } from '@/lib/services/accounts/sessions';
import type { App, Client } from './app';

/** A client with the cookie that next-auth would set for this subject. */
async function withSession(app: App, subject: string, workspaceId?: string) {
  const { settings, keys } = app.server.platform;
  const { name } = sessionCookie(settings.publicUrl);
  const cookie = `${name}=${await encode({ token: { sub: subject }, secret: keys.session, salt: name })}`;
  return app.as({ cookie, ...(workspaceId && { 'millrace-workspace': workspaceId }) });
}

export async function signIn(app: App, account: { email: string; password: string }, workspaceId?: string) {
  return withSession(app, (await app.server.services.accounts.verify(account)).id, workspaceId);
}

/** A signed-in member of the workspace. It has no password, since hashing one is slow. */
export async function addMember({ app, id: workspaceId }: Client, role: string, more = {}) {
  const id = newId('user');
  const account = { id, name: `The ${role}`, email: `${id}@example.com`, passwordHash: null, ...more };
  await app.server.platform.database.unscoped.write(async ({ user, membership }) => {
    await user.create({ data: { emailVerified: true, ...account } });
    await membership.create({ data: { workspaceId, userId: id, role } });
  });
  const enter = (workspace?: string) => withSession(app, sessionUser(account).id, workspace);
  return { id, email: account.email, enter, ...(await enter(workspaceId)) };
}

export const tokenIn = (link: string) => ({ token: link.split('#token=')[1] });

/** Gives the `{token}` of a new invitation link. */
export const invite = async (by: Pick<Client, 'ok'>, role: string) =>
  tokenIn((await by.ok('POST', '/invitations', { role })).path);
