import { z } from 'zod';

export const month = z.string().regex(/^2\d{3}-(0[1-9]|1[0-2])$/, 'Give a month as 2027-01');

const line = z.object({
  kind: z.enum(['base-fee', 'runs', 'included-runs', 'models', 'markup', 'included-models']),
  description: z.string(),
  quantity: z.int().nullable().describe('Days, runs or calls.'),
  nanos: z.int().describe('Billionths of a dollar. A credit is negative.'),
});

const period = z.object({
  from: z.iso.datetime(),
  to: z.iso.datetime(),
  plan: z.string().nullable(),
  lines: z.array(line),
});

export const statementSummary = z.object({
  month,
  open: z.boolean().describe('The month has not ended. Its base fee is counted to its end.'),
  runs: z.int(),
  calls: z.int().describe("Calls on the operator's keys."),
  modelNanos: z.int().describe('Their cost before the markup.'),
  totalCents: z.int(),
});

export const statementView = statementSummary
  .extend({
    workspace: z.object({ id: z.string(), name: z.string() }),
    periods: z.array(period).describe('One for each set of terms that the workspace was on.'),
  })
  .meta({ id: 'Statement' });

export const billedCall = z.object({
  id: z.string(),
  createdAt: z.iso.datetime(),
  runId: z.string().nullable(),
  step: z.string(),
  model: z.string(),
  inputTokens: z.int(),
  outputTokens: z.int(),
  costNanos: z.int(),
  estimated: z.boolean().describe("The provider's own count never arrived."),
});

export type StatementLine = z.infer<typeof line>;
export type StatementPeriod = z.infer<typeof period>;
export type StatementSummary = z.infer<typeof statementSummary>;
export type StatementView = z.infer<typeof statementView>;
export type BilledCall = z.infer<typeof billedCall>;
