import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';

export const webSearch = defineNode({
  type: 'web-search',
  title: 'Web Search',
  summary: 'Searches the web through SearXNG, Brave or Tavily.',
  synonyms: 'google internet',
  category: 'connect',
  icon: 'telescope',
  effect: 'read',
  config: z.object({
    provider: field
      .choice('Service', ['searxng', 'brave', 'tavily'], {
        literal: true,
        titles: { searxng: 'SearXNG' },
        clears: ['baseUrl', 'apiKey'],
      })
      .default('searxng'),
    baseUrl: field
      .text('Address', { placeholder: 'https://search.example.com', help: 'Your SearXNG. The others need none.' })
      .optional(),
    apiKey: field.secret('API key', { appliesWhen: ({ provider }) => provider !== 'searxng' }),
    query: field.text('Query').default('{{ $json.query }}'),
    limit: field.integer('Most results', { min: 1, max: 20 }).default(5),
  }),
  output: z.object({ results: z.array(z.object({ title: z.string(), url: z.string(), snippet: z.string() })) }),
  main: 'results',
  check: ({ provider, baseUrl }) =>
    provider === 'searxng' && !baseUrl
      ? [{ code: 'MISSING_PARAMETER', field: 'baseUrl', message: 'Fill in the address of your SearXNG.' }]
      : [],
  essentials: ({ query }) => String(query ?? ''),
});
