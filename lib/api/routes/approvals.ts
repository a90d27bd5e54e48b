import { z } from 'zod';
import { approvalView, decision } from '@/lib/services/approvals/schema';
import { approvalFor, approvalsFor, decisionOf } from '@/lib/services/approvals/typed-secrets';
import { pageOf, paging } from '../paging';
import { route } from '../route';

export const approvalRoutes = [
  route(
    {
      method: 'get',
      path: '/approvals',
      summary: 'List approvals, newest first',
      needs: 'read',
      query: z.object({
        runId: z.string().optional(),
        status: z.enum(['open', 'closed']).default('open'),
        ...paging(100),
      }),
      response: pageOf(approvalView),
    },
    async ({ workspace, rights, query: { runId, status, ...page } }) => {
      if (runId !== undefined) await workspace.runs.statusOf(runId);
      const { items, next } = await workspace.approvals.list({ runId, open: status === 'open' }, page);
      return { items: await approvalsFor({ workspace, rights }, items), next };
    },
  ),
  route(
    { method: 'get', path: '/approvals/{id}', summary: 'Get an approval', needs: 'read', response: approvalView },
    async (call) => approvalFor(call, await call.workspace.approvals.get(call.params.id)),
  ),
  route(
    {
      method: 'post',
      path: '/approvals/{id}/decision',
      audit: { fields: ['decision'] },
      summary: 'Approve or reject',
      needs: 'approve',
      body: decision,
      response: approvalView,
    },
    async (call) => {
      const { workspace, runtime, params, body } = call;
      const meant = await decisionOf(call, await workspace.approvals.get(params.id), body);
      const approval = await workspace.approvals.decide(params.id, meant, call);
      await runtime.advance(approval.runId);
      return approvalFor(call, approval);
    },
  ),
];
