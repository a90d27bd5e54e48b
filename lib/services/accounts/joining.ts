import { MillraceError } from '@/lib/errors';
import { hashToken } from '@/lib/platform/crypto';
import type { Writer } from '@/lib/platform/database';
import { byPerson, recordIn } from '../audit/record';
import { INVITATION_COLUMNS, type InvitationRow, isOpen, toView } from '../members/invitations';
import type { InvitationPreview } from '../members/schema';
import type { WorkspaceView } from '../workspaces/schema';
import type { Context } from './context';
import { register, withPassword } from './register';
import type { MeView, SignUp } from './schema';

type Person = { id: string; email: string };

const FIND = `SELECT ${INVITATION_COLUMNS}, (SELECT "name" FROM "Workspace" WHERE "Workspace"."id" = "workspaceId") AS "name"
  FROM "Invitation" WHERE "hash" = ?`;

const lapsed = () =>
  new MillraceError('INVALID_LINK', 'This invitation has been used or withdrawn, or has expired. Ask for a new one.');

async function find({ sql }: Context, token: string) {
  const [row] = await sql.query<InvitationRow & { name: string }>(FIND, [hashToken(token)]);
  if (!row || !isOpen(row)) throw lapsed();
  return { ...toView(row), workspace: { id: row.workspaceId, name: row.name } };
}

/** The invitation, if the holder of this address may accept it. */
export async function invitationFor(context: Context, token: string, address: string) {
  const { id, email, role, invitedBy, workspace } = await find(context, token);
  if (email !== null && email !== address)
    throw new MillraceError('WRONG_ADDRESS', `This invitation is for ${email}. Accept it with that address.`);
  return {
    workspace,
    async settle(tables: Writer, person: Person) {
      const { invitation, membership, user } = tables;
      // Of two who accept at once, one deletes it.
      if ((await invitation.deleteMany({ where: { id } })).count === 0) throw lapsed();
      await membership.create({ data: { workspaceId: workspace.id, userId: person.id, role } });
      if (email) await user.update({ where: { id: person.id }, data: { emailVerified: true } });
      await recordIn(tables, [workspace.id], {
        ...byPerson(person),
        action: 'join',
        summary: 'Accept an invitation',
        target: id,
        targetName: email ?? 'Link',
        details: { role, invitedBy },
      });
      return { workspace, role };
    },
  };
}

/** A member keeps their role, and leaves the invitation to whoever it was meant for. */
export async function join(context: Context, person: Person, token: string): Promise<WorkspaceView> {
  const { workspace, settle } = await invitationFor(context, token, person.email);
  await context.unscoped.write(async (tables) => {
    const where = { workspaceId: workspace.id, userId: person.id };
    if (!(await tables.membership.findFirst({ where }))) await settle(tables, person);
  });
  return workspace;
}

export function createJoining(context: Context) {
  return {
    previewInvitation: (token: string): Promise<InvitationPreview> => find(context, token),

    join: (person: Person, token: string) => join(context, person, token),

    /** Works while sign-up is closed. */
    async signUpInvited({ token, ...form }: SignUp & { token: string }, client?: string): Promise<MeView> {
      const { settle } = await invitationFor(context, token, form.email);
      return (await register(context, await withPassword(context, form, client), settle)).me;
    },
  };
}
