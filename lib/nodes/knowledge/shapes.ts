// What workflows and the REST API alike say to a store, and hear back.
import { z } from 'zod';
import { formatBytes, LIMITS } from '@/lib/limits';

/** PostgreSQL holds neither NUL nor half a surrogate pair, and files that are read do have them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: NUL is what it looks for.
export const storable = (text: string) => text.replace(/[\u0000\p{Cs}]/gu, '\uFFFD');

const text = z.string().overwrite(storable);
export const storeName = text.trim().min(1).max(200);
export const sourceName = z.preprocess(
  (name) => (typeof name === 'number' ? String(name) : name),
  text.min(1).max(600),
);

const fieldName = text.regex(/^[^$]/, "A field's name cannot begin with $").max(100);
const fieldValue = z.union([text, z.number(), z.boolean(), z.array(text), z.null()], {
  error: 'Give text, a number, true or false, or a list of texts',
});

const metadata = z
  .record(fieldName, fieldValue)
  .refine(
    (fields) => !('source' in fields || 'page' in fields),
    'Put "source" and "page" beside the metadata, not in it',
  )
  .refine(
    (fields) => new TextEncoder().encode(JSON.stringify(fields)).length <= LIMITS.metadataBytes,
    `Metadata is at most ${formatBytes(LIMITS.metadataBytes)}`,
  );

const passage = text.max(LIMITS.chunkCharacters, `A chunk has at most ${LIMITS.chunkCharacters} characters. Split it`);

export const documents = z
  .array(
    z.object(
      {
        source: sourceName,
        text: z.union([passage, z.array(passage)], { error: 'Give text, or a list of texts' }),
        page: z.int32().min(0).nullish(),
        metadata: metadata.nullish(),
      },
      { error: 'Give a "source" and a "text", which may be a whole list of chunks' },
    ),
  )
  .max(LIMITS.chunksPerInsert);
export type Document = z.output<typeof documents>[number];

const scalar = z.union([text, z.number(), z.boolean()]);
const several = z.union([z.array(text).min(1).max(1000), z.array(z.number()).min(1).max(1000)]);
const comparisons = z
  .strictObject({ $eq: scalar, $ne: scalar, $in: several, $nin: several })
  .extend({ $gt: z.number(), $gte: z.number(), $lt: z.number(), $lte: z.number() })
  .partial()
  .refine((given) => Object.keys(given).length > 0, 'Give a comparison');

export const filter = z
  .record(
    fieldName,
    z.union([scalar, several, comparisons], {
      error:
        'Give a value, a list of texts or of numbers, or an object of $eq, $ne, $in, $nin, $gt, $gte, $lt and $lte',
    }),
  )
  .refine((fields) => Object.keys(fields).length <= 20, 'A filter has at most 20 fields');
export type Filter = z.output<typeof filter>;

export const chunk = z.object({
  id: z.string().describe('`GET /chunks/{id}` gives the passage for as long as its source holds it.'),
  source: z.string(),
  page: z.number().nullable(),
  text: z.string(),
  metadata: z.record(z.string(), z.unknown()),
});

export const match = chunk.extend({
  store: z.string(),
  score: z.number(),
  vectorScore: z.number().nullable().describe('The cosine similarity.'),
  keywordScore: z.number().nullable().describe('BM25, as a share of the best.'),
});
export type Match = z.output<typeof match>;

export const inserted = z.object({
  sources: z.number(),
  unchanged: z.number().describe('Sources that the store already held exactly so.'),
  chunks: z.number(),
  embedded: z.number().describe('Texts that were sent to the model.'),
  skipped: z.number().describe('Blank texts, which are not stored.'),
});
export type Inserted = z.output<typeof inserted>;
