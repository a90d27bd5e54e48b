import { z } from 'zod';
import { DECISIONS } from '@/lib/engine/script';
import { LIMITS } from '@/lib/limits';
import { assertions } from '@/lib/nodes/ai/ai-eval/definition';
import { patternFault } from '@/lib/schema/faults';

const step = z.string().trim().min(1).max(1000);
const object = z.record(z.string(), z.unknown());
const failure = z.strictObject({ code: z.string().min(1).max(100), message: z.string() });
const costUsd = z.number().nullable().describe("Null, never 0, when a model's price is unknown.");

const expectations = z.strictObject({
  ...assertions,
  regex: z
    .string()
    .superRefine((regex, context) => {
      const fault = patternFault(regex);
      if (fault) context.addIssue({ code: 'custom', message: fault.message });
    })
    .optional(),
  visits: z.array(step).optional().describe('Nodes or tools that must run. `check.true` names the port too.'),
  avoids: z.array(step).optional().describe('Those that must not.'),
  maxCostUsd: z.number().min(0).optional(),
  maxSeconds: z.number().positive().optional(),
  failsWith: step.optional().describe('The code of the error that the run must end with. Without it, it must succeed.'),
});

export const testCase = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .regex(/^[^\0]*$/, 'Leave out NUL characters'),
  input: z.unknown().default({}),
  entry: z.string().optional().describe('The id of the trigger to fire. By default Start, or else the first.'),
  expect: expectations.default({}),
  approvals: z
    .array(z.strictObject({ step, decision: z.enum(DECISIONS), values: object.optional() }))
    .default([])
    .describe("`step` is a node's id, a tool's name, an address, or `*` for any."),
  mocks: z
    .array(z.strictObject({ step, output: z.unknown().optional(), port: step.optional(), error: failure.optional() }))
    .default([])
    .describe('What steps give in place of running. A write without one gives empty fields.'),
  memoryAt: z.iso.datetime().optional().describe('Agents remember conversations as they stood at this time.'),
});

export const testCaseView = testCase.extend({ id: z.string() }).meta({ id: 'TestCase' });

export const capturedCase = z.object({ workflowId: z.string(), case: testCase });

export const sheetImport = z.object({
  added: z.int(),
  inputs: z.array(z.string()).describe("The columns that were read as members of a case's input."),
  totalLeftOut: z.boolean().optional().describe('The last row was a total, and is no case.'),
});

export const trialRequest = z.strictObject({
  version: z.int().min(1).optional().describe('The number of a published version. Without it, the draft.'),
  model: object.optional().describe("An AI Model node's config, which takes the place of the workflow's chat models."),
});

export const replayRequest = z.strictObject({
  runs: z.int().min(1).max(LIMITS.replayedRuns).default(20).describe('How many of the latest real runs.'),
});

export const trialView = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    kind: z.enum(['cases', 'replay']),
    version: z.int().nullable().describe('Null for the draft.'),
    model: z.string().nullable(),
    status: z.enum(['running', 'finished', 'cancelled', 'stopped']),
    error: z.string().nullable().describe('Why it was stopped.'),
    total: z.int(),
    done: z.int(),
    passed: z.int().describe('In a replay, the runs that would end the same.'),
    costUsd,
    meanMs: z.number().nullable().describe('How long a run took, on average.'),
    createdAt: z.iso.datetime(),
    endedAt: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Trial' });

const verdict = z.object({
  reasons: z.array(z.string()).describe('Why it failed, or how it would end differently.'),
  answer: z.string().describe("The start of the run's answer, or of its error."),
  before: z.string().optional().describe('In a replay, the same of the real run.'),
  costUsd,
  durationMs: z.int(),
});

const outcome = verdict
  .partial()
  .extend({ status: z.enum(['pending', 'running', 'passed', 'failed']), runId: z.string().nullable() });

export const resultView = outcome
  .extend({
    id: z.string().describe('Of the case, or of the run that is replayed.'),
    name: z.string(),
    beside: z.array(outcome.nullable()).describe('The same case in each trial of `beside`. Null where it had none.'),
  })
  .meta({ id: 'TrialResult' });

export const requirement = z.strictObject({
  requiredPassRate: z.int().min(1).max(100).nullable().describe('In percent. Null requires nothing.'),
});

export const testSetView = z
  .object({
    ...requirement.shape,
    cases: z.int(),
    trial: trialView
      .nullable()
      .describe('The latest finished one of exactly this draft, its variables and sub-workflows, and these cases.'),
    obstacle: z.string().nullable().describe('Why the draft may not be published.'),
  })
  .meta({ id: 'TestSet' });

export type TestCase = z.infer<typeof testCase>;
export type TestCaseView = z.infer<typeof testCaseView>;
export type CapturedCase = z.infer<typeof capturedCase>;
export type Expectations = TestCase['expect'];
export type SheetImport = z.infer<typeof sheetImport>;
export type TrialRequest = z.infer<typeof trialRequest>;
export type TrialView = z.infer<typeof trialView>;
export type Verdict = z.infer<typeof verdict>;
export type Outcome = z.infer<typeof outcome>;
export type ResultView = z.infer<typeof resultView>;
export type TestSetView = z.infer<typeof testSetView>;
