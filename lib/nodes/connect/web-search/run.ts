import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { implement } from '../../runner';
import { callService, type Service, under } from '../service';
import { webSearch } from './definition';

type Config = ConfigOf<typeof webSearch>;
type Ask = (
  service: Omit<Service, 'title'>,
  config: Config,
) => Promise<{ title: string; url: string; snippet: string }[]>;

const text = z.string().nullish();
const hits = z.array(z.object({ title: text, url: z.string(), content: text, description: text })).transform((found) =>
  found.map(({ title, url, content, description }) => ({
    title: title ?? url,
    url,
    snippet: content ?? description ?? '',
  })),
);

function adviseFormat(error: unknown): never {
  if (!(error instanceof MillraceError) || error.details?.status !== 403) throw error;
  throw new MillraceError(error.code, 'SearXNG answered 403. Add json to search.formats in its settings.yml.');
}

const PROVIDERS: Record<Config['provider'], Ask> = {
  async searxng(service, { baseUrl = '', query }) {
    const url = under(baseUrl, `/search?${new URLSearchParams({ q: query, format: 'json' })}`);
    const answer = z.object({ results: hits, unresponsive_engines: z.array(z.array(z.unknown())).default([]) });
    const found = await callService({ ...service, title: 'SearXNG' }, { url, answer }).catch(adviseFormat);
    if (found.results.length > 0 || found.unresponsive_engines.length === 0) return found.results;
    // It answers 200 even when all its engines have turned it away.
    const engines = found.unresponsive_engines.map((fault) => fault.join(': ')).join(', ');
    throw new MillraceError('SEARCH_FAILED', `SearXNG found nothing, and engines failed (${engines}).`, {
      transient: true,
    });
  },

  async brave(service, { baseUrl = 'https://api.search.brave.com', apiKey, query, limit }) {
    const search = new URLSearchParams({
      q: query,
      count: String(limit),
      text_decorations: 'false',
      result_filter: 'web',
    });
    const { web } = await callService(
      { ...service, title: 'Brave Search' },
      {
        url: under(baseUrl, `/res/v1/web/search?${search}`),
        headers: { 'x-subscription-token': apiKey },
        answer: z.object({ web: z.object({ results: hits }).nullish() }),
      },
    );
    return web?.results ?? [];
  },

  async tavily(service, { baseUrl = 'https://api.tavily.com', apiKey, query, limit }) {
    const { results } = await callService(
      { ...service, title: 'Tavily' },
      {
        url: under(baseUrl, '/search'),
        headers: { authorization: `Bearer ${apiKey}` },
        body: { query, max_results: limit },
        answer: z.object({ results: hits }),
      },
    );
    return results;
  },
};

export const runWebSearch = implement(webSearch, async (config, step) => {
  if (config.query.trim() === '')
    throw new MillraceError('INVALID_PARAMETER', 'Query: there is nothing to search for.');
  step.note({ query: config.query });
  const service = { send: step.outbound.request, mask: (said: string) => step.mask(said), signal: step.signal };
  return { results: (await PROVIDERS[config.provider](service, config)).slice(0, config.limit) };
});
