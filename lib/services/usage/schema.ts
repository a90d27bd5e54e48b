import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { DAY_MS } from '@/lib/time';
import { TRIGGERS } from '../runs/schema';
import { dayOf, monthAround } from './days';

const costUsd = z.number().nullable().describe("Null, never 0, when a model's price is unknown.");

export const usageView = z
  .object({
    since: z.iso.datetime().describe('The start of this month in UTC.'),
    runs: z.int(),
    totalTokens: z.int(),
    costUsd,
  })
  .meta({ id: 'Usage' });

/** Stands in a filter for no workflow, no trigger or no source. */
export const NONE = 'none';

const day = z.iso.date();
const name = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^\0]*$/)
  .optional();

export const usageFilter = z
  .object({
    from: day.optional().describe('The first day, in UTC. By default the first of the month of `to`.'),
    to: day.optional().describe('The last day. By default today.'),
    workflowId: name.describe('`none` gives the calls outside any run.'),
    trigger: z.enum([...TRIGGERS, NONE]).optional(),
    source: name.describe('The id of an API key or a channel, or `none`.'),
    provider: name,
    model: name,
  })
  .superRefine((filter, context) => {
    const { from, to } = daysOf(filter);
    const days = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
    if (days >= 1 && days <= LIMITS.usageDays) return;
    const message = `Choose from 1 to ${LIMITS.usageDays} days, with the first not after the last.`;
    context.addIssue({ code: 'custom', path: ['from'], message });
  });

export function daysOf({ from, to = dayOf(Date.now()) }: { from?: string | undefined; to?: string | undefined }) {
  return { from: from ?? dayOf(monthAround(Date.parse(to) || 0).start), to };
}

const figures = z.object({
  runs: z.int().nullable().describe('Null by model, since a run has none.'),
  failedRuns: z.int().nullable(),
  runMs: z.number().nullable().describe('The mean time of a run, without its waits for people and timers.'),
  calls: z.int(),
  failedCalls: z.int().describe('Calls that ended in an error, whether or not they cost anything.'),
  callMs: z.number().nullable().describe('The mean time of a call.'),
  inputTokens: z.int(),
  outputTokens: z.int(),
  costUsd,
  pricedUsd: z.number().describe('The cost of the calls whose price is known.'),
  unpricedCalls: z.int(),
});

const group = figures.extend({
  name: z.string(),
  filter: z.record(z.string(), z.string()).describe('What to add to the query to see this group alone.'),
});

const outlook = z.object({ soFar: z.number(), byMonthEnd: z.number() });

export const usageReport = z
  .object({
    from: day,
    to: day,
    totals: figures,
    days: z.array(figures.extend({ day })),
    workflows: z.array(group),
    models: z.array(group),
    channels: z.array(group),
    forecast: z
      .object({ pricedUsd: outlook, tokens: outlook, unpricedCalls: z.int() })
      .describe('For this month, whichever days were asked for, at the pace of the last seven days.'),
  })
  .meta({ id: 'UsageReport' });

export const callView = z
  .object({
    id: z.string(),
    createdAt: z.iso.datetime(),
    workflowId: z.string().nullable(),
    workflowName: z.string().nullable(),
    runId: z.string().nullable(),
    step: z.string().describe("The step's address in its run, or else what the call was for."),
    trigger: z.enum(TRIGGERS).nullable(),
    source: z.string().nullable().describe('The id of the API key or the channel.'),
    sourceName: z.string().nullable(),
    provider: z.string(),
    model: z.string(),
    offered: z.boolean().describe("Made on the operator's key, at the operator's price."),
    inputTokens: z.int(),
    outputTokens: z.int(),
    costUsd,
    estimated: z.boolean().describe("The provider's own count never arrived."),
    durationMs: z.int().nullable(),
  })
  .meta({ id: 'Call' });

export type CallView = z.infer<typeof callView>;
export type Figures = z.infer<typeof figures>;
export type UsageFilter = z.infer<typeof usageFilter>;
export type UsageGroup = z.infer<typeof group>;
export type UsageReport = z.infer<typeof usageReport>;
export type UsageView = z.infer<typeof usageView>;
