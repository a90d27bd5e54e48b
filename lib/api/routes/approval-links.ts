import { z } from 'zod';
import { hasCode, MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Services } from '@/lib/services';
import { invalidLink } from '@/lib/services/approvals/links';
import { approvalView, decision } from '@/lib/services/approvals/schema';
import { approvalFor, decisionOf } from '@/lib/services/approvals/typed-secrets';
import type { Deed } from '@/lib/services/audit/record';
import { channelRoute } from '../route';

const link = z.strictObject({ token: z.string().max(500).describe('What follows # in the link.') });

async function follow(services: Services, token: string) {
  const { workspaceId, approvalId, decider } = await services.approvalLinks.open(token);
  const workspace = services.workspace(workspaceId);
  const { approvals } = workspace;
  const approval = await approvals.find(approvalId);
  if (!approval) throw invalidLink();
  return { workspaceId, approvals, approval, decider, reader: { workspace, rights: [] } };
}

// Mail scanners open links and run their scripts, so only a submitted form decides.
export const approvalLinkRoutes = [
  channelRoute(
    {
      method: 'post',
      path: '/approval-links/question',
      summary: 'Get the approval of a signed link',
      body: link,
      response: approvalView,
    },
    async ({ services, body }) => {
      const { reader, approval } = await follow(services, body.token);
      return approvalFor(reader, approval);
    },
  ),
  channelRoute(
    {
      method: 'post',
      path: '/approval-links/decision',
      summary: 'Approve or reject by a signed link. Gives the first decision, whoever made it',
      body: link.extend(decision.shape),
      maxBodyBytes: LIMITS.variableBytes,
      response: approvalView,
    },
    async ({ services, runtime, body }) => {
      const { workspaceId, approvals, approval, decider, reader } = await follow(services, body.token);
      if (body.decision === 'approve' && approval.fields.some(({ type }) => type === 'file')) {
        throw new MillraceError('FORBIDDEN', 'This question asks for a file. Sign in to answer it.');
      }
      const deed: Deed = {
        actorKind: 'person',
        actor: decider.actor,
        action: 'POST /approval-links/decision',
        summary: 'Approve or reject by a link',
        target: approval.id,
        details: { decision: body.decision },
      };
      const meant = await decisionOf(reader, approval, body);
      try {
        await services.audit.during({ logs: [workspaceId], deed }, () => approvals.decide(approval.id, meant, decider));
      } catch (error) {
        if (!hasCode(error, 'ALREADY_DECIDED')) throw error;
        return approvalFor(reader, await approvals.get(approval.id));
      }
      await runtime.advance(approval.runId);
      return approvalFor(reader, await approvals.get(approval.id));
    },
  ),
];
