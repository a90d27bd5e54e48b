import { z } from 'zod';
import { NANOS_PER_DOLLAR } from '@/lib/engine/spending';

/** `offered` is the operator's cap on the models that it offers. A channel's cap is daily, and the others monthly. */
export const CAP_KINDS = ['workspace', 'offered', 'workflow', 'key', 'channel'] as const;
export type CapKind = (typeof CAP_KINDS)[number];

export const capAmounts = z
  .strictObject({
    usd: z
      .number()
      .min(0)
      .max(Math.floor(Number.MAX_SAFE_INTEGER / NANOS_PER_DOLLAR))
      .nullable()
      .default(null),
    tokens: z
      .int()
      .min(0)
      .nullable()
      .default(null)
      .describe('For a channel, those of calls with no price or a price of nothing. Otherwise all tokens.'),
  })
  .meta({ id: 'CapAmounts', description: 'Null is no limit.' });

export const capView = z
  .object({
    kind: z.enum(CAP_KINDS),
    scope: z.string().describe('The id of the workflow, API key or channel. Otherwise the same as `kind`.'),
    name: z.string(),
    usd: z.number().nullable(),
    tokens: z.int().nullable(),
    used: z
      .object({ usd: z.number(), tokens: z.int() })
      .describe('In this period. A call whose count never arrived is taken at the most that it can have used.'),
    reached: z.boolean().describe('It is used up, or has stopped a run in this period since it was last changed.'),
    resetsAt: z.iso.datetime(),
    stoppedRuns: z.int().describe('How many runs it has stopped that can be resumed.'),
  })
  .meta({ id: 'Cap' });

export const stoppedRun = z
  .object({
    id: z.string(),
    workflowName: z.string(),
    ingestionId: z.string().nullable().describe('An ingestion goes on in a new run, and embeds nothing twice.'),
    stoppedAt: z.iso.datetime(),
  })
  .meta({ id: 'StoppedRun' });

export type StoppedRun = z.infer<typeof stoppedRun>;
export type CapAmounts = z.infer<typeof capAmounts>;
export type CapView = z.infer<typeof capView>;
