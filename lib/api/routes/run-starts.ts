import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import type { RunRequest, Runtime } from '@/lib/runtime';
import { rerunRequest, testRequest } from '@/lib/runtime/debugging';
import { isSettled, type RunView, runView } from '@/lib/services/runs/schema';
import type { Caller } from '../caller';
import { route } from '../route';

export const waiting = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(LIMITS.waitSeconds)
    .default(0)
    .describe('Holds the answer up to this many seconds, until the run ends or is waiting.'),
});

const starting = {
  method: 'post',
  audit: false,
  query: waiting,
  headers: z.object({
    'idempotency-key': z
      .string()
      .min(1)
      .max(255)
      .optional()
      .describe('Sent again to the same workflow, it gives the same run.'),
  }),
  response: runView,
} as const;

const runBody = z.strictObject({
  input: z.unknown().optional(),
  stream: z
    .boolean()
    .optional()
    .describe("Streams model replies from the first token, for a caller who is about to follow the run's events."),
});

const testBody = runBody.extend({
  entry: z.string().optional().describe('The id of the trigger to fire. By default Start, or else the first.'),
  until: z.string().optional().describe('Runs only this node and what leads to it.'),
  reuse: z
    .string()
    .optional()
    .describe('A run of this workflow, whose input is the default. With that input, its unchanged steps are reused.'),
});

const rerunBody = z
  .strictObject({
    from: z.string().optional().describe('The address of the step to run again, with all that follows it.'),
    failedItemsOf: z.string().optional().describe('The address of a For each, whose failed items are tried again.'),
    draft: z.boolean().default(false).describe("Tests the draft in place of the run's own version."),
  })
  .refine(
    ({ from, failedItemsOf }) => (from === undefined) !== (failedItemsOf === undefined),
    'Give either from or failedItemsOf',
  );

interface Start extends Pick<Caller, 'workspace' | 'keyId' | 'failureRun'> {
  runtime: Runtime;
  query: z.output<typeof waiting>;
  headers: z.output<typeof starting.headers>;
}

async function start(call: Start, request: RunRequest): Promise<RunView> {
  const { workspace, runtime, query, headers } = call;
  request.source = call.keyId;
  request.failureRun = call.failureRun;
  const idempotencyKey = headers['idempotency-key'];
  const run = await runtime.start(workspace, request, { idempotencyKey, awaited: query.wait > 0 });
  if (query.wait === 0 || isSettled(run.status)) return run;
  // A run that has only now been stored cannot have moved on. One found by its key can.
  return runtime.settled(run.id, query.wait, () => (idempotencyKey === undefined ? run : workspace.runs.get(run.id)));
}

export const startRoutes = [
  route(
    { ...starting, path: '/workflows/{id}/runs', summary: 'Run the published version', needs: 'run', body: runBody },
    async (call) => {
      const { input = {}, stream = false } = call.body;
      return start(call, {
        version: await call.workspace.versions.published(call.params.id),
        trigger: 'api',
        input,
        stream,
      });
    },
  ),
  route(
    { ...starting, path: '/workflows/{id}/test-runs', summary: 'Run the draft', needs: 'edit', body: testBody },
    async (call) => start(call, await testRequest(call.workspace, call.params.id, call.body)),
  ),
  route(
    {
      ...starting,
      path: '/runs/{id}/reruns',
      summary: 'Run part of a run again, and reuse the rest',
      needs: 'edit',
      body: rerunBody,
    },
    async (call) => start(call, await rerunRequest(call.workspace, call.params.id, call.body)),
  ),
];
