import type { Decider } from '@/lib/engine/deciders';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { isSameToken, sign } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import { membersOf } from '../members/roll';

/** In place of a member's id, for a link that a whole channel sees. */
export const IN_SLACK = 'slack';

/** Whoever reads a member's mail holds their address, whoever made the account. */
export const byMail = <Member extends Decider>(member: Member): Member => ({ ...member, emailConfirmed: true });

export const invalidLink = () =>
  new MillraceError('NOT_FOUND', 'This link is not valid, or no longer is. Sign in, and look under Approvals.');

/** A link lets its holder answer one question, with the rights that its addressee has at that moment. */
export function createApprovalLinks(sql: Sql, secret: string) {
  const signed = (claim: string) => `${claim}.${sign(secret, `approval link ${claim}`)}`;
  return {
    /** The token is in the fragment, which no server or proxy logs. */
    pathTo(workspaceId: string, approvalId: string, holder: string): string {
      const endsAt = Date.now() + LIMITS.approvalLinkDays * DAY_MS;
      return `/decide#${signed([workspaceId, approvalId, holder, endsAt].join('.'))}`;
    },

    async open(token: string) {
      const claim = token.slice(0, token.lastIndexOf('.'));
      const [workspaceId = '', approvalId = '', holder, endsAt] = claim.split('.');
      if (!isSameToken(token, signed(claim)) || Number(endsAt) < Date.now()) throw invalidLink();
      const decider: Decider | undefined =
        holder === IN_SLACK
          ? { user: null, role: null, rights: ['approve'] }
          : (await membersOf(sql, workspaceId)).map(byMail).find(({ user }) => user.id === holder);
      if (!decider?.rights.includes('approve')) throw invalidLink();
      return { workspaceId, approvalId, decider: { ...decider, actor: decider.user?.email ?? 'a link in Slack' } };
    },
  };
}
