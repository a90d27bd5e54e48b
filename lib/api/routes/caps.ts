import { z } from 'zod';
import { hasCode, MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Runtime } from '@/lib/runtime';
import type { Services, WorkspaceServices } from '@/lib/services';
import { capAmounts, capView, type StoppedRun, stoppedRun } from '@/lib/services/caps/schema';
import { listOf, operatorRoute, route } from '../route';

const params = z.object({
  scope: z
    .string()
    .regex(/^[\w-]+$/)
    .describe("`workspace`, the id of a workflow, an API key or a channel, or `offered` for the operator's cap."),
});
const audit = { fields: ['usd', 'tokens'] };
const one = { path: '/caps/{scope}', params, response: capView } as const;
const offered = { path: '/console/workspaces/{id}/cap', response: capView } as const;

async function stoppedBy({ caps }: WorkspaceServices, scope: string): Promise<StoppedRun[]> {
  await caps.kindOf(scope);
  return caps.stoppedRuns(scope, LIMITS.resumedAtOnce);
}

async function resume({ runs, knowledge }: WorkspaceServices, runtime: Runtime, { id, ingestionId }: StoppedRun) {
  if (ingestionId !== null) return knowledge.ingestions.again(ingestionId).then(() => runtime.ingestions.look());
  await runs.requestResume(id).catch((error) => {
    // Someone else was quicker.
    if (!hasCode(error, 'NOT_RESUMABLE')) throw error;
  });
  await runtime.advance(id);
}

async function capsOf(services: Services, workspaceId: string) {
  const workspace = services.workspace(workspaceId);
  await workspace.describe();
  return workspace.caps;
}

export const capRoutes = [
  route(
    {
      method: 'get',
      path: '/caps',
      summary: 'List the caps, and how much of each is used',
      needs: 'read',
      response: listOf(capView),
    },
    async ({ workspace }) => ({ items: await workspace.caps.list() }),
  ),
  route({ ...one, method: 'get', summary: 'Get a cap', needs: 'read' }, async ({ workspace: { caps }, params }) =>
    caps.get(await caps.kindOf(params.scope), params.scope),
  ),
  route(
    { ...one, method: 'put', summary: 'Set a cap, or turn it off', needs: 'manage', body: capAmounts, audit },
    async ({ workspace: { caps }, params, body }) => {
      const kind = await caps.kindOf(params.scope);
      if (kind === 'offered')
        throw new MillraceError('FORBIDDEN', 'Only the operator can change the cap on offered models.');
      return caps.set(kind, params.scope, body);
    },
  ),
  route(
    {
      method: 'get',
      path: '/caps/{scope}/runs',
      summary: 'List the oldest runs that a cap has stopped',
      needs: 'read',
      params,
      response: listOf(stoppedRun),
    },
    async ({ workspace, params }) => ({ items: await stoppedBy(workspace, params.scope) }),
  ),
  route(
    {
      method: 'post',
      path: '/caps/{scope}/resume',
      audit: {},
      summary: 'Resume the oldest runs that a cap has stopped',
      needs: 'run',
      params,
      response: z.object({ resumed: z.int() }),
    },
    async ({ workspace, runtime, params }) => {
      const stopped = await stoppedBy(workspace, params.scope);
      await Promise.all(stopped.map((run) => resume(workspace, runtime, run)));
      return { resumed: stopped.length };
    },
  ),
  operatorRoute(
    { ...offered, method: 'get', summary: "Get a workspace's cap on offered models" },
    async ({ services, params }) => (await capsOf(services, params.id)).get('offered'),
  ),
  operatorRoute(
    { ...offered, method: 'put', summary: "Set a workspace's cap on offered models", body: capAmounts, audit },
    async ({ services, params, body }) => (await capsOf(services, params.id)).set('offered', 'offered', body),
  ),
];
