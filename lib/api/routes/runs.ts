import { z } from 'zod';
import type { Runtime } from '@/lib/runtime';
import type { WorkspaceServices } from '@/lib/services';
import { consoleEntry, type RunView, runFilter, runSummary, runView, stepView } from '@/lib/services/runs/schema';
import { hiddenFrom, runFor, stepsFor, summariesFor } from '@/lib/services/runs/typed-secrets';
import { pageOf, paging } from '../paging';
import { route } from '../route';
import { streamRunEvents } from '../run-events';
import { startRoutes, waiting } from './run-starts';

async function current(workspace: WorkspaceServices, runtime: Runtime, id: string, wait: number): Promise<RunView> {
  if (wait === 0) return workspace.runs.get(id);
  // Only a run that is known to be the caller's may be watched.
  await workspace.runs.statusOf(id);
  return runtime.settled(id, wait, () => workspace.runs.get(id));
}

export const runRoutes = [
  ...startRoutes,
  route(
    {
      method: 'get',
      path: '/runs',
      summary: 'List runs, newest first',
      needs: 'read',
      query: runFilter.extend(paging(50)),
      response: pageOf(runSummary),
    },
    async ({ workspace, rights, query: { before, limit, ...filter } }) => {
      const page = await workspace.runs.list(filter, { before, limit });
      return { ...page, items: await summariesFor({ workspace, rights }, page.items) };
    },
  ),
  route(
    { method: 'get', path: '/runs/{id}', summary: 'Get a run', needs: 'read', query: waiting, response: runView },
    async (call) => runFor(call, await current(call.workspace, call.runtime, call.params.id, call.query.wait)),
  ),
  route(
    { method: 'post', path: '/runs/{id}/cancel', summary: 'Cancel a run', audit: {}, needs: 'run', response: runView },
    async ({ workspace, runtime, params, rights }) => {
      await workspace.runs.requestCancel(params.id);
      await runtime.advance(params.id);
      return runFor({ workspace, rights }, await workspace.runs.get(params.id));
    },
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/resume',
      audit: {},
      summary: 'Go on from the failed steps of a run',
      needs: 'run',
      query: waiting,
      response: runView,
    },
    async ({ workspace, runtime, params, query, rights }) => {
      await workspace.runs.requestResume(params.id);
      await runtime.advance(params.id);
      return runFor({ workspace, rights }, await current(workspace, runtime, params.id, query.wait));
    },
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/steps',
      summary: "List a run's steps, in the order they began",
      needs: 'read',
      query: z.object({
        address: z.string().optional().describe('Gives only this step.'),
        offset: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(100_000).default(10_000),
      }),
      response: z.object({
        items: z.array(stepView),
        next: z.int().nullable().describe('The offset of the next page.'),
        basedOn: z.string().nullable().describe('The run that its reused steps come from.'),
      }),
    },
    async ({ workspace, params, query, rights }) => {
      const page = (await workspace.runs.stepLog(params.id)).page(query.offset, query.limit, query.address);
      return { ...page, items: await stepsFor({ workspace, rights }, params.id, page.items) };
    },
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/console',
      summary: "List what a run's steps printed or showed",
      needs: 'read',
      query: z.object({
        offset: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(1000).default(100),
      }),
      response: z.object({
        items: z.array(consoleEntry),
        next: z.int().nullable().describe('The offset of the next page.'),
      }),
    },
    async ({ workspace, params, query, rights }) => {
      const page = (await workspace.runs.stepLog(params.id)).console(query.offset, query.limit);
      const secrets = await hiddenFrom({ workspace, rights }, params.id);
      return { ...page, items: page.items.map((entry) => secrets.mask(entry)) };
    },
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/events',
      summary: 'Follow a run through server-sent events',
      needs: 'read',
      headers: z.object({ 'last-event-id': z.coerce.number().int().min(0).default(0) }),
      produces: 'text/event-stream',
    },
    ({ workspace, runtime, params, headers, outgoing, rights }) =>
      streamRunEvents({ workspace, rights }, runtime, params.id, headers['last-event-id'], outgoing),
  ),
];
