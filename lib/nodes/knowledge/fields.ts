import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { filter } from './shapes';

export const queryText = (options?: Parameters<typeof field.text>[1]) =>
  field.longText('Query', options).default('{{ $json.query ?? begin.text }}');

/** For the nodes that search. */
export function queryFields(keywordWeight: number, appliesWhen?: (config: JsonObject) => boolean) {
  return {
    query: queryText({ appliesWhen }),
    topK: field.integer('Most matches', { min: 1, max: LIMITS.matches, appliesWhen }).default(5),
    keywordWeight: field
      .number('Keyword weight', { min: 0, max: 1, appliesWhen, help: '0 goes by meaning alone, and 1 by words alone.' })
      .default(keywordWeight),
    filter: field
      .custom(
        'Filter',
        'value',
        filter.nullable().transform((given) => given ?? undefined),
        {
          appliesWhen,
          advanced: true,
          initial: {},
          help: 'By source, page or a field of the metadata. To compare, make its value Fields, such as $gte.',
        },
      )
      .optional(),
    minScore: field.number('Lowest score', { min: -1, max: 1, advanced: true, appliesWhen }).optional(),
  };
}

/** A list of passages, each a text or an object with one. */
export const passages = z
  .array(z.union([z.string(), z.looseObject({ text: z.string() })], { error: 'Give text, or an object with "text"' }))
  .max(LIMITS.textsPerStep);

export const textOf = (passage: z.output<typeof passages>[number]) =>
  typeof passage === 'string' ? passage : passage.text;
