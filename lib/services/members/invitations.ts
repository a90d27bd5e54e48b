import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { hashToken, newToken } from '@/lib/platform/crypto';
import type { Sql, Statement } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { holdsAll, RIGHTS_OF } from '@/lib/rights';
import { DAY_MS } from '@/lib/time';
import { demandToHold, endOfGrant, type Grantor, type Made, makerRoleIn, rightsThrough } from '../access/grantor';
import { createAttempts } from '../accounts/attempts';
import type { MailService } from '../mail';
import type { Store } from '../store';
import { describeWorkspace } from '../workspaces';
import type { CreatedInvitation, InvitationInput, InvitationView } from './schema';

export type InvitationRow = Made & Omit<InvitationView, 'expiresAt'> & { workspaceId: string; expiresAt: number };

export const INVITATION_COLUMNS = `"id", "workspaceId", "role", "email", "invitedBy", "makerId", "expiresAt",
  ${makerRoleIn('Invitation')}`;

export const isOpen = (row: InvitationRow) =>
  row.expiresAt > Date.now() && holdsAll(rightsThrough(row), RIGHTS_OF[row.role]);

export const toView = ({ id, role, email, invitedBy, expiresAt }: InvitationRow): InvitationView => ({
  id,
  role,
  email,
  invitedBy,
  expiresAt: new Date(expiresAt).toISOString(),
});

const ADD = `INSERT INTO "Invitation"
  ("id", "workspaceId", "hash", "role", "email", "invitedBy", "makerId", "parentId", "expiresAt")
  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const DROP_SUPERSEDED = 'DELETE FROM "Invitation" WHERE "workspaceId" = ? AND ("email" = ? OR "expiresAt" <= ?)';
const HAS_ADDRESS = '"userId" IN (SELECT "id" FROM "User" WHERE "email" = ?)';

const aboutEmail = (code: string, message: string) => new MillraceError(code, message, { details: { field: 'email' } });

export function createInvitations(store: Store, sql: Sql, mail: MailService) {
  const { workspaceId } = store;

  async function post(to: string, { role, invitedBy, expiresAt }: InvitationView, path: string, save: Statement[]) {
    const { name } = await describeWorkspace(store);
    const text = `${invitedBy} invites you to the workspace “${name}” on Millrace, as ${role}.

The link works once, for this address, and for ${LIMITS.invitationDays} days at most. If you did not expect it, do nothing.`;
    const link = { label: 'Open the invitation', path };
    await mail.send({ to, workspaceId, subject: `Join ${name}`, text, link, expiresAt: new Date(expiresAt) }, save);
  }

  return {
    /** A new invitation to an address replaces the last. */
    async create({ role, email }: InvitationInput, by: Grantor): Promise<CreatedInvitation> {
      demandToHold(by, RIGHTS_OF[role], `invite someone as ${role}`);
      if (email && !(await mail.isSetUp()))
        throw aboutEmail('MAIL_NOT_SET_UP', 'This server sends no mail. Make a link, and pass it on yourself.');
      if (email && (await store.select('Membership', '"role"', HAS_ADDRESS, [email])).length > 0)
        throw aboutEmail('ALREADY_MEMBER', 'This person is a member already.');
      await createAttempts(sql).countInvitation(workspaceId);

      const [id, token] = [newId('inv'), newToken()];
      const end = endOfGrant(by, Date.now() + LIMITS.invitationDays * DAY_MS);
      const view = { id, role, email: email ?? null, invitedBy: by.actor, expiresAt: end.toISOString() };
      const maker = [by.actor, by.personId, by.keyId ?? null];
      const save = [
        { sql: DROP_SUPERSEDED, params: [workspaceId, view.email, new Date()] },
        { sql: ADD, params: [id, workspaceId, hashToken(token), role, view.email, ...maker, end] },
      ];
      // After the #, the token reaches no log and no other site.
      const path = `/join#token=${token}`;
      await (email ? post(email, view, path, save) : sql.transact(save));
      // Only its mailbox sees a mailed link, so that opening it proves the address.
      return { ...view, path: email ? null : path };
    },

    async list(): Promise<InvitationView[]> {
      const rows = await store.select<InvitationRow>('Invitation', INVITATION_COLUMNS);
      return rows
        .filter(isOpen)
        .map(toView)
        .sort((a, b) => (a.id < b.id ? 1 : -1));
    },

    async withdraw(id: string): Promise<void> {
      const { count } = await store.write(({ invitation }) => invitation.deleteMany({ where: { id } }));
      if (count === 0) throw notFound('invitation');
    },
  };
}
