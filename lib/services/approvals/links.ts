import { createHmac } from 'node:crypto';
import type { Decider } from '@/lib/engine/deciders';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { hashToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { RIGHTS_OF, type Role } from '@/lib/rights';
import { EMAIL_CONFIRMED } from '../accounts/sessions';

/** In place of a member's id, for a link that a whole channel sees. */
export const IN_SLACK = 'slack';

const MEMBERS = `SELECT "id", "email", "role", ${EMAIL_CONFIRMED}
  FROM "Membership" JOIN "User" ON "id" = "userId" WHERE "workspaceId" = ?`;

export async function membersOf(sql: Sql, workspaceId: string) {
  type Row = { id: string; email: string; role: Role; confirmed: number };
  const rows = await sql.query<Row>(MEMBERS, [workspaceId]);
  return rows.map(({ role, confirmed, ...user }) => ({
    user,
    role,
    rights: RIGHTS_OF[role],
    emailConfirmed: confirmed === 1,
  }));
}

/** Whoever reads a member's mail holds their address, whoever made the account. */
export const byMail = <Member extends Decider>(member: Member): Member => ({ ...member, emailConfirmed: true });

export const invalidLink = () =>
  new MillraceError('NOT_FOUND', 'This link is not valid, or no longer is. Sign in, and look under Approvals.');

/** A link lets its holder answer one question, with the rights that its addressee has at that moment. */
export function createApprovalLinks(sql: Sql, secret: string) {
  const signed = (claim: string) =>
    `${claim}.${createHmac('sha256', secret).update(`approval link ${claim}`).digest('base64url')}`;
  return {
    /** The token is in the fragment, which no server or proxy logs. */
    pathTo(workspaceId: string, approvalId: string, holder: string): string {
      const endsAt = Date.now() + LIMITS.approvalLinkDays * 86_400_000;
      return `/decide#${signed([workspaceId, approvalId, holder, endsAt].join('.'))}`;
    },

    async open(token: string) {
      const claim = token.slice(0, token.lastIndexOf('.'));
      const [workspaceId = '', approvalId = '', holder, endsAt] = claim.split('.');
      if (hashToken(signed(claim)) !== hashToken(token) || Number(endsAt) < Date.now()) throw invalidLink();
      const decider: Decider | undefined =
        holder === IN_SLACK
          ? { user: null, role: null, rights: ['approve'] }
          : (await membersOf(sql, workspaceId)).map(byMail).find(({ user }) => user.id === holder);
      if (!decider?.rights.includes('approve')) throw invalidLink();
      return { workspaceId, approvalId, decider: { ...decider, actor: decider.user?.email ?? 'a link in Slack' } };
    },
  };
}
