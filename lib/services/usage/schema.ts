import { z } from 'zod';

export const usageView = z
  .object({
    since: z.iso.datetime().describe('The start of this month in UTC.'),
    runs: z.int(),
    totalTokens: z.int(),
    costUsd: z.number().nullable().describe("Null, never 0, when a model's price is unknown."),
  })
  .meta({ id: 'Usage' });

export type UsageView = z.infer<typeof usageView>;
