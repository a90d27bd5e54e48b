import { z } from 'zod';
import type { Channel } from '@/lib/engine/streaming';
import { fileReference } from '@/lib/graph/file-reference';

export const RUN_STATUSES = ['queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const TRIGGERS = [
  'api',
  'test',
  'ingestion',
  'chat',
  'webhook',
  'form',
  'schedule',
  'mail',
  'failure',
  'openai',
  'mcp',
  'copilot',
  'trial',
] as const;
export type Trigger = (typeof TRIGGERS)[number];

const time = z.iso.datetime();
const failure = z.object({ code: z.string(), message: z.string(), node: z.string().optional() });
const usage = z.object({
  totalTokens: z.int(),
  costUsd: z.number().nullable().describe("Null, never 0, when a model's price is unknown."),
});

export const runView = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    versionId: z.string(),
    trigger: z.enum(TRIGGERS),
    status: z.enum(RUN_STATUSES),
    output: z.unknown(),
    error: failure.nullable(),
    usage,
    createdAt: time,
    endedAt: time.nullable(),
  })
  .meta({ id: 'Run' });

export const runSummary = runView
  .omit({ output: true })
  .extend({ workflowName: z.string(), version: z.int().nullable().describe('Null for a test of a draft.') })
  .meta({ id: 'RunSummary' });

const callState = z.object({
  name: z.string(),
  status: z.enum(['succeeded', 'failed', 'rejected', 'timeout']).nullable().describe('Null until it has an outcome.'),
  edited: z.boolean().describe('A person changed the arguments.'),
  startedAt: time.nullable(),
  durationMs: z.int().nullable().describe('With any wait for approval.'),
});

const roundState = z.object({
  model: z.string(),
  startedAt: time,
  durationMs: z.int(),
  usage: usage.nullable().describe('Of the model call. Null if it was reused.'),
  calls: z.array(callState),
});

const roundView = roundState.extend({
  said: z.string(),
  reasoning: z.string(),
  calls: z.array(callState.extend({ arguments: z.unknown(), result: z.unknown() })),
});

export const stepState = z
  .object({
    address: z.string().describe('The node id with its loop passes and sub-workflows, such as `each[2]/send`.'),
    node: z.string(),
    status: z.enum(['running', 'waiting', 'succeeded', 'failed', 'cancelled']),
    port: z.string().nullable().describe('The port it left by. A failed step has one if its error policy went on.'),
    error: failure.nullable(),
    origin: z
      .enum(['ran', 'reused', 'pinned', 'mocked'])
      .describe("Whether it ran, or took an earlier run's outcome, its pin or a test's mock."),
    attempts: z.int(),
    startedAt: time,
    durationMs: z.int().nullable(),
    usage: usage.nullable().describe('Null if neither it nor a step inside it called a model.'),
    rounds: z.array(roundState).optional().describe("An agent's model calls, each with the tool calls it asked for."),
    printed: z.int().optional().describe("How many lines it wrote to the run's console."),
  })
  .meta({ id: 'StepState' });

export const stepView = stepState
  .extend({
    rounds: z.array(roundView).optional(),
    input: z.unknown(),
    output: z.unknown(),
    details: z.record(z.string(), z.unknown()).describe('What the node noted, such as the prompt it sent.'),
  })
  .meta({ id: 'Step' });

export const consoleEntry = z
  .object({
    address: z.string(),
    time,
    lines: z.array(z.union([z.string(), z.object({ file: fileReference, caption: z.string() })])),
  })
  .meta({ id: 'ConsoleEntry' });

export const runFilter = z.object({
  workflowId: z.string().optional(),
  status: z.enum(RUN_STATUSES).optional(),
  trigger: z.enum(TRIGGERS).optional(),
  since: z.iso.datetime({ offset: true }).optional().describe('Runs that began at this time or later.'),
  until: z.iso.datetime({ offset: true }).optional().describe('Runs that began before this time.'),
});

export type ConsoleEntry = z.infer<typeof consoleEntry>;
export type RoundState = z.infer<typeof roundState>;
export type RoundView = z.infer<typeof roundView>;
export type RunFilter = z.infer<typeof runFilter>;
export type RunView = z.infer<typeof runView>;
export type RunSummary = z.infer<typeof runSummary>;
export type StepState = z.infer<typeof stepState>;
export type StepView = z.infer<typeof stepView>;

/** What `GET /runs/{id}/events` sends, by event name. The stream closes after the `run` event of a run that has ended. */
export interface RunEvents {
  /** The steps that changed since the last event. Its id is the one to resume from. */
  steps: StepState[];
  run: RunView;
  token: { address: string; channel: Channel; text: string };
}

export { hasEnded } from './ended';

/** Whether the run will stay as it is until something outside it happens. */
export function isSettled(status: RunStatus): boolean {
  return status !== 'queued' && status !== 'running';
}
