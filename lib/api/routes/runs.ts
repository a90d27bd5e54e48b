import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import type { Runtime } from '@/lib/runtime';
import type { CompiledVersion, WorkspaceServices } from '@/lib/services';
import {
  isSettled,
  RUN_STATUSES,
  type RunView,
  runSummary,
  runView,
  stepView,
  type Trigger,
} from '@/lib/services/runs/schema';
import { pageOf, paging } from '../paging';
import { route } from '../route';
import { streamRunEvents } from '../run-events';

const waiting = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(LIMITS.waitSeconds)
    .default(0)
    .describe('Holds the answer up to this many seconds, until the run ends or is waiting.'),
});

const starting = {
  method: 'post',
  query: waiting,
  headers: z.object({
    'idempotency-key': z
      .string()
      .min(1)
      .max(255)
      .optional()
      .describe('Sent again to the same workflow, it gives the same run.'),
  }),
  body: z.strictObject({
    input: z.unknown().optional(),
    stream: z
      .boolean()
      .optional()
      .describe("Streams model replies from the first token, for a caller who is about to follow the run's events."),
  }),
  response: runView,
} as const;

interface Start {
  workspace: WorkspaceServices;
  runtime: Runtime;
  query: z.output<typeof waiting>;
  headers: z.output<typeof starting.headers>;
  body: z.output<typeof starting.body>;
}

async function start(
  { workspace, runtime, query, headers, body }: Start,
  version: CompiledVersion,
  trigger: Trigger,
): Promise<RunView> {
  const idempotencyKey = headers['idempotency-key'];
  const { input = {}, stream = trigger === 'test' } = body;
  const run = await runtime.start(workspace, { version, trigger, input, stream, idempotencyKey });
  if (query.wait === 0 || isSettled(run.status)) return run;
  // A run that has only now been stored cannot have moved on. One found by its key can.
  return runtime.settled(run.id, query.wait, () => (idempotencyKey === undefined ? run : workspace.runs.get(run.id)));
}

async function current(workspace: WorkspaceServices, runtime: Runtime, id: string, wait: number): Promise<RunView> {
  if (wait === 0) return workspace.runs.get(id);
  // Only a run that is known to be the caller's may be watched.
  await workspace.runs.statusOf(id);
  return runtime.settled(id, wait, () => workspace.runs.get(id));
}

export const runRoutes = [
  route({ ...starting, path: '/workflows/{id}/runs', summary: 'Run the published version' }, async (request) =>
    start(request, await request.workspace.versions.published(request.params.id), 'api'),
  ),
  route({ ...starting, path: '/workflows/{id}/test-runs', summary: 'Run the draft' }, async (request) =>
    start(request, await request.workspace.versions.snapshotDraft(request.params.id), 'test'),
  ),
  route(
    {
      method: 'get',
      path: '/runs',
      summary: 'List runs, newest first',
      query: z.object({ workflowId: z.string().optional(), status: z.enum(RUN_STATUSES).optional(), ...paging(50) }),
      response: pageOf(runSummary),
    },
    ({ workspace, query: { workflowId, status, ...page } }) => workspace.runs.list({ workflowId, status }, page),
  ),
  route(
    { method: 'get', path: '/runs/{id}', summary: 'Get a run', query: waiting, response: runView },
    ({ workspace, runtime, params, query }) => current(workspace, runtime, params.id, query.wait),
  ),
  route(
    { method: 'post', path: '/runs/{id}/cancel', summary: 'Cancel a run', response: runView },
    async ({ workspace, runtime, params }) => {
      await workspace.runs.requestCancel(params.id);
      await runtime.advance(params.id);
      return workspace.runs.get(params.id);
    },
  ),
  route(
    {
      method: 'post',
      path: '/runs/{id}/resume',
      summary: 'Go on from the failed steps of a run',
      query: waiting,
      response: runView,
    },
    async ({ workspace, runtime, params, query }) => {
      await workspace.runs.requestResume(params.id);
      await runtime.advance(params.id);
      return current(workspace, runtime, params.id, query.wait);
    },
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/steps',
      summary: "List a run's steps, in the order they began",
      query: z.object({
        address: z.string().optional().describe('Gives only this step.'),
        offset: z.coerce.number().int().min(0).default(0),
        limit: z.coerce.number().int().min(1).max(100_000).default(10_000),
      }),
      response: z.object({
        items: z.array(stepView),
        next: z.int().nullable().describe('The offset of the next page.'),
      }),
    },
    async ({ workspace, params, query }) =>
      (await workspace.runs.stepLog(params.id)).page(query.offset, query.limit, query.address),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/events',
      summary: 'Follow a run through server-sent events',
      headers: z.object({ 'last-event-id': z.coerce.number().int().min(0).default(0) }),
      produces: 'text/event-stream',
    },
    ({ workspace, runtime, params, headers, outgoing }) =>
      streamRunEvents(workspace, runtime, params.id, headers['last-event-id'], outgoing),
  ),
];
