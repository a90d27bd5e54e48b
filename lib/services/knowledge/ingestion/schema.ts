import { z } from 'zod';
import { chunking, fileOrigin, origin, progress, siteOrigin, urlOrigin } from '@/lib/nodes/ingestion/shapes';
import { RUN_STATUSES } from '../../runs/schema';

export const budget = z
  .strictObject({ usd: z.number().positive().max(1e6), tokens: z.int().positive() })
  .partial()
  .describe('The most that ingestion may use for this store in a calendar month, by UTC.');

export const settings = z.object({ chunking: chunking.prefault({}), budget: budget.default({}) });
export type Settings = z.output<typeof settings>;

const ifNameTaken = z
  .enum(['refuse', 'replace', 'keep-both'])
  .default('refuse')
  .describe('`keep-both` numbers the name of a file.');
const ifAdded = z.enum(['refuse', 'replace']).default('refuse');

export const ingestionInput = z.discriminatedUnion('kind', [
  fileOrigin.extend({ ifNameTaken }),
  urlOrigin.extend({ ifNameTaken: ifAdded }),
  siteOrigin.extend({ ifNameTaken: ifAdded }),
]);
export type IngestionInput = z.output<typeof ingestionInput>;

const usage = z.object({ totalTokens: z.number(), costUsd: z.number().nullable() });

export const ingestionView = z
  .object({
    id: z.string(),
    storeId: z.string(),
    name: z.string(),
    origin,
    status: z.enum(RUN_STATUSES).exclude(['waiting']),
    runId: z.string().nullable().describe('Its latest run, which the error, the progress and the usage are of.'),
    error: z.string().nullable(),
    progress: progress.nullable(),
    usage,
    sources: z.number(),
    chunks: z.number(),
    failedPages: z.number(),
    endedAt: z.string().nullable(),
    nextAt: z.string().nullable().describe('When it is next read again.'),
  })
  .meta({ id: 'Ingestion' });
export type IngestionView = z.output<typeof ingestionView>;

export const pageFailure = z.object({ name: z.string(), error: z.string() });
export type PageFailure = z.output<typeof pageFailure>;

export const activityView = z.object({
  unfinished: z.number().describe('Ingestions that are queued or running.'),
  failed: z.number(),
  spent: usage.describe('By ingestion this month.'),
});
export type ActivityView = z.output<typeof activityView>;
