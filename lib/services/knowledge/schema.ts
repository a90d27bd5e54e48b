import { z } from 'zod';
import { LIMITS } from '@/lib/limits';
import { chunking } from '@/lib/nodes/ingestion/shapes';
import { chunk, documents, filter, storable, storeName } from '@/lib/nodes/knowledge/shapes';
import { budget, settings } from './ingestion/schema';

export const CREDENTIAL = /^\$\{credential\.(\w+)\}$/;

const apiKey = z.string().regex(CREDENTIAL, 'Add the key under Credentials, and write ${credential.NAME}');
const url = z
  .url({ protocol: /^https?$/ })
  .max(2000)
  .regex(/^[^?#@]+$/, 'Give an address with no ?, # or password');
const settleSeconds = z.number().min(0).max(300).describe('How long a write may take to show in its queries.');

export const backendConfig = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('embedded') }),
  z.strictObject({ type: z.literal('pgvector') }),
  z.strictObject({ type: z.literal('pinecone'), url, apiKey, settleSeconds: settleSeconds.default(30) }),
  z.strictObject({ type: z.literal('http'), url, apiKey: apiKey.optional(), settleSeconds: settleSeconds.default(0) }),
]);
export type BackendConfig = z.output<typeof backendConfig>;

const model = z
  .record(z.string(), z.unknown())
  .describe('The config of an AI Model node, with its key as a credential.');
const description = z.string().max(2000).overwrite(storable);

export const storeInput = z.strictObject({
  name: storeName,
  description: description.default(''),
  model,
  ...settings.shape,
});
export const storeChanges = z.strictObject({ description, model, chunking, budget }).partial();
export const documentsInput = z.strictObject({ documents });
export const queryInput = z.strictObject({
  query: z.string(),
  topK: z.int().min(1).max(LIMITS.matches).default(5),
  keywordWeight: z.number().min(0).max(1).default(0.3),
  filter: filter.optional(),
  minScore: z.number().optional(),
});

const failure = z.string().nullable().describe('Why it could not be written to when last tried. It is tried again.');

export const storeView = z
  .object({
    id: z.string(),
    name: z.string(),
    description: z.string(),
    model,
    modelReachable: z.boolean().describe('False if its key was written in a workflow, and so is not kept.'),
    dimensions: z.number().nullable(),
    sources: z.number(),
    chunks: z.number(),
    chunking,
    budget,
    backend: backendConfig,
    backendError: failure,
    move: z.object({ to: backendConfig, moved: z.number(), total: z.number(), error: failure }).nullable(),
    createdAt: z.string(),
  })
  .meta({ id: 'Store' });
export type StoreView = z.output<typeof storeView>;

export const sourceView = z
  .object({
    id: z.string(),
    storeId: z.string(),
    name: z.string(),
    chunks: z.number(),
    characters: z.number(),
    updatedAt: z.string(),
  })
  .meta({ id: 'Source' });
export type SourceView = z.output<typeof sourceView>;

export const chunkView = chunk
  .extend({ storeId: z.string(), sourceId: z.string(), position: z.number() })
  .meta({ id: 'Chunk' });
export type ChunkView = z.output<typeof chunkView>;
