import { z } from 'zod';
import { parseJson } from '@/lib/json';
import type { Backend } from './types';
import { backendError, post, type Reach, requestsOf } from './wire';

const answer = z.object({ matches: z.array(z.object({ id: z.string() })) });

/** Any service that speaks the four calls of docs/knowledge.md. */
export function httpBackend(reach: Reach): Backend {
  const { url, apiKey, namespace } = reach;
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  const call = (name: string, body?: object) =>
    post(reach, `${url.replace(/\/$/, '')}/${name}`, headers, JSON.stringify({ namespace, ...body }));

  const backend: Backend = {
    check: async (dimensions) =>
      void (await (dimensions ? backend.nearest(new Float32Array(dimensions).fill(1, 0, 1), 1, []) : backend.clear())),
    async put(records) {
      for (const batch of requestsOf(records)) await call('upsert', { records: batch });
    },
    remove: async (ids) => void (await call('delete', { ids })),
    async nearest(vector, topK, filter) {
      const { data } = answer.safeParse(parseJson((await call('query', { vector: [...vector], topK, filter })) ?? ''));
      if (!data) throw backendError(`The store's backend did not answer a query with {"matches": [{"id": …}]}.`);
      return data.matches.map(({ id }) => id);
    },
    clear: async () => void (await call('clear')),
  };
  return backend;
}
