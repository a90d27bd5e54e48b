import { z } from 'zod';
import { asText } from '@/lib/json';
import { type RunView, runFilter, type StepView } from '@/lib/services/runs/schema';
import type { Asked } from '../route';
import { type Rest, tool, WAIT_SECONDS, workflowId } from './tool';

// A run can hold far more than a model can read.
const MOST_STEPS = 40;
const MOST_FAILED = 10;
const BRIEF_CHARACTERS = 600;
const FULL_CHARACTERS = 20_000;

function shortened(value: unknown, most: number): unknown {
  const text = asText(value);
  return text.length <= most ? value : `${text.slice(0, most)}… (${text.length} characters in all)`;
}

function brief({ address, status, port, error, attempts, input, output, details }: StepView, inFull: boolean) {
  const most = inFull ? FULL_CHARACTERS : BRIEF_CHARACTERS;
  const inDepth = (inFull || error) && { input: shortened(input, most), details: shortened(details, most) };
  return { address, status, port, error, attempts, output: shortened(output, most), ...inDepth };
}

/** The last steps of the whole run, and the last that failed. */
async function tellingSteps(id: string, rest: Rest, address: string | undefined) {
  let [failed, last, count]: [StepView[], StepView[], number] = [[], [], 0];
  for (let offset: number | null = 0; offset !== null; ) {
    const asked: Asked = { params: { id }, query: { address, offset } };
    const { items, next } = await rest<{ items: StepView[]; next: number | null }>('GET /runs/{id}/steps', asked);
    failed = [...failed, ...items.filter(({ error }) => error)].slice(-MOST_FAILED);
    last = [...last, ...items].slice(-MOST_STEPS);
    count += items.length;
    offset = next;
  }
  return { told: new Set([...failed, ...last]), count };
}

async function withSteps(run: RunView, rest: Rest, address?: string) {
  const { told, count } = await tellingSteps(run.id, rest, address);
  return {
    ...run,
    output: shortened(run.output, FULL_CHARACTERS),
    steps: [...told].map((step) => brief(step, address !== undefined)),
    ...(told.size < count && { stepsLeftOut: count - told.size }),
  };
}

export const runTools = [
  tool(
    {
      name: 'test_workflow',
      description: "Runs a workflow's draft for real, with its requests, writes and costs, and gives the run.",
      needs: 'edit',
      changes: 'outside',
      input: z.strictObject({
        workflowId,
        input: z.record(z.string(), z.unknown()).optional().describe("The run's input, such as its start variables."),
        entry: z.string().optional().describe('The id of the trigger node to begin at.'),
      }),
    },
    async ({ workflowId: id, ...test }, rest) => {
      const asked = { params: { id }, query: { wait: WAIT_SECONDS }, body: { ...test, stream: false } };
      const run = await rest<RunView>('POST /workflows/{id}/test-runs', asked);
      // The run has happened, so its answer is given also to a key that may not read its steps.
      return withSteps(run, rest).catch(() => run);
    },
  ),
  tool(
    {
      name: 'list_runs',
      description: 'Lists the latest runs.',
      needs: 'read',
      input: z.strictObject(runFilter.pick({ workflowId: true, status: true }).shape),
    },
    (filter, rest) => rest('GET /runs', { query: { ...filter, limit: 20 } }),
  ),
  tool(
    {
      name: 'get_run',
      description: 'Gives a run with its error and its steps. Long values are cut short. It waits for a run under way.',
      needs: 'read',
      input: z.strictObject({
        runId: z.string(),
        address: z.string().optional().describe('Gives only this step, with its input and at more length.'),
      }),
    },
    async ({ runId: id, address }, rest) =>
      withSteps(await rest('GET /runs/{id}', { params: { id }, query: { wait: WAIT_SECONDS } }), rest, address),
  ),
];
