import { z } from 'zod';
import { approvalView, decision } from '@/lib/services/approvals/schema';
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
    async ({ workspace, query: { runId, status, ...page } }) => {
      if (runId !== undefined) await workspace.runs.statusOf(runId);
      return workspace.approvals.list({ runId, open: status === 'open' }, page);
    },
  ),
  route(
    { method: 'get', path: '/approvals/{id}', summary: 'Get an approval', needs: 'read', response: approvalView },
    ({ workspace, params }) => workspace.approvals.get(params.id),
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
      const approval = await workspace.approvals.decide(params.id, body, call);
      await runtime.advance(approval.runId);
      return approval;
    },
  ),
];
