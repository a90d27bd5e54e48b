import { z } from 'zod';
import { field, fieldsOf } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { budgetFields } from '../../ai/budget';
import { queryFields } from '../fields';
import { documents, inserted, match, sourceName, storeName } from '../shapes';

const is = (operation: string) => (config: JsonObject) => String(config.operation).toLowerCase() === operation;

/** The form of a document. `documents` is what checks it. */
const columns = fieldsOf({
  source: field.text('Source', { literal: false, placeholder: 'Source, such as handbook' }),
  text: field.text('Text', { placeholder: 'Text, such as {{ $json.chunks }}' }),
  page: field.integer('Page', { min: 0, advanced: true }).optional(),
  metadata: field.value('Metadata', { advanced: true, initial: {} }).optional(),
});

export const vectorStore = defineNode({
  type: 'vector-store',
  title: 'AI Vector Store',
  summary: 'Puts text into a named store, queries it, or deletes sources from it.',
  synonyms: 'rag embed retrieve knowledge',
  category: 'ai',
  icon: 'database',
  effect: 'idempotent',
  effectOf: ({ operation }) => (operation === 'query' ? 'composed' : 'idempotent'),
  slots: { model: (config) => !is('delete')(config) },
  needsSpecialModel: true,
  makesStore: is('insert'),
  config: z.object({
    store: field.custom('Store', 'store', storeName, { help: 'The first insert makes it. All workflows share it.' }),
    operation: field.choice('Operation', ['query', 'insert', 'delete'], { literal: true }).default('query'),
    documents: field.custom('Documents', 'rows', documents, {
      appliesWhen: is('insert'),
      fields: columns,
      help: "A source's name, and its text or its list of chunks. They replace all that the store holds from that source.",
    }),
    sources: field.custom('Sources', 'list', z.array(sourceName).max(LIMITS.chunksPerInsert), {
      appliesWhen: is('delete'),
    }),
    ...queryFields(0, is('query')),
    ...budgetFields,
  }),
  output: inserted.extend({ matches: z.array(match), deleted: z.number() }).partial(),
  main: 'matches',
  essentials: ({ operation, store }) => [operation, store].filter(Boolean).join(' · '),
});
