import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { budgetFields } from '../../ai/budget';
import { passages, queryText } from '../fields';

export const aiRerank = defineNode({
  type: 'ai-rerank',
  title: 'AI Rerank',
  summary: 'Orders passages by how well each answers a query.',
  category: 'ai',
  icon: 'list-ordered',
  effect: 'composed',
  slots: { model: 'required' },
  config: z.object({
    query: queryText(),
    passages: field
      .custom('Passages', 'value', passages, { help: 'A list of texts, or of objects with "text", such as matches.' })
      .default('{{ $json.matches ?? $json }}' as never),
    using: field
      .choice('Rank with', ['chat', 'endpoint'], {
        titles: { chat: 'A chat model', endpoint: 'A rerank endpoint' },
      })
      .default('chat'),
    topK: field.integer('Most matches', { min: 1 }).default(5),
    minScore: field.number('Lowest score', { advanced: true }).optional(),
    ...budgetFields,
  }),
  output: z.object({ matches: z.array(z.looseObject({ text: z.string(), score: z.number() })) }),
  main: 'matches',
  echoes: true,
  essentials: ({ using, topK }) => `best ${topK} by ${using}`,
});
