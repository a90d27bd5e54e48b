// What the REST API is told to ingest, and hands to a run.
import { z } from 'zod';
import { LIMITS } from '@/lib/limits';

export const NAME_CHARACTERS = 600;

const url = z
  .url({ protocol: /^https?$/, error: 'Give an address that begins with http:// or https://' })
  .refine((text) => !URL.parse(text)?.username && !URL.parse(text)?.password, 'Give an address with no password')
  .overwrite((text) => URL.parse(text)?.href.split('#')[0] ?? text)
  .max(NAME_CHARACTERS);

const everyHours = z
  .number()
  .min(1)
  .max(366 * 24)
  .optional()
  .describe('It is read again this long after each run has ended.');

export const fileOrigin = z.strictObject({ kind: z.literal('file'), fileId: z.string().max(100) });
export const urlOrigin = z.strictObject({ kind: z.literal('url'), url, everyHours });
export const siteOrigin = z.strictObject({
  kind: z.literal('site'),
  url,
  everyHours,
  maxPages: z.int().min(1).max(LIMITS.crawlPages).default(100),
  maxDepth: z.int().min(0).max(LIMITS.crawlDepth).default(3).describe('How many links away from the first page.'),
  maxMinutes: z.number().positive().max(LIMITS.crawlMinutes).default(30),
});

export const origin = z.discriminatedUnion('kind', [fileOrigin, urlOrigin, siteOrigin]);
export type Origin = z.output<typeof origin>;
export type Site = z.output<typeof siteOrigin>;

export const chunking = z
  .strictObject({
    by: z.enum(['paragraphs', 'sentences', 'characters']).default('paragraphs'),
    size: z.int().min(50).max(LIMITS.chunkCharacters).default(1000),
    overlap: z.int().min(0).default(100),
  })
  .refine(({ size, overlap }) => overlap <= size / 2, { path: ['overlap'], error: 'Give at most half the chunk size' });
export type Chunking = z.output<typeof chunking>;

export const progress = z.object({
  done: z.number(),
  total: z.number().describe('Of a crawl, the pages found so far. Of a document, its chunks.'),
  limit: z.enum(['pages', 'time']).optional().describe('The limit that left pages of a crawl unread.'),
  pagesWithoutText: z
    .array(z.number())
    .optional()
    .describe('Those of a document that show something, and gave no text.'),
});
export type Progress = z.output<typeof progress>;

/** Names one run of an ingestion. It is good only until that run has ended. */
export interface Ticket {
  id: string;
  round: number;
}

/** The input of an ingestion's run. */
export interface Order {
  ticket: Ticket;
  name: string;
  origin: Origin;
}
