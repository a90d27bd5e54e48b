import { z } from 'zod';
import { problem } from '@/lib/graph/problems';
import { workflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { copilotMessage } from '@/lib/services/copilot/schema';
import { runView } from '@/lib/services/runs/schema';
import { needsPerson } from '../caller';
import { route } from '../route';

export const authoringRoutes = [
  route(
    {
      method: 'post',
      path: '/checks',
      summary: 'Check a workflow file, and store nothing',
      needs: 'read',
      query: z.object({ workflowId: z.string().optional().describe('The workflow that the file is for.') }),
      body: workflowFile,
      maxBodyBytes: LIMITS.workflowBytes,
      response: z.object({ problems: z.array(problem) }),
    },
    async ({ workspace, body, query }) => ({ problems: await workspace.versions.check(body, query.workflowId) }),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{id}/copilot',
      summary: 'Ask Copilot about a draft, as a signed-in member',
      needs: 'edit',
      // What it goes on to change is recorded.
      audit: false,
      body: copilotMessage,
      response: runView,
    },
    async ({ workspace, runtime, user, rights, params, body }) => {
      const { id: workflowId } = await workspace.workflows.get(params.id);
      const { copilotTools } = await import('../mcp/copilot');
      const version = await workspace.versions.get(await workspace.copilot.versionId(copilotTools(rights)));
      if (!user) throw needsPerson();
      const input = { ...body, workflowId, member: user.id };
      return runtime.start(workspace, { version, trigger: 'copilot', input, stream: true });
    },
  ),
];
