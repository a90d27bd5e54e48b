import type { Index } from '@pinecone-database/pinecone';
import { MillraceError } from '@/lib/errors';
import type { Condition } from '../filter';
import type { Backend } from './types';
import { backendError, post, type Reach, requestsOf } from './wire';

/** `$in` and `$nin` take no booleans, and a record that lacks a field must meet `nin`. */
function clauseOf(condition: Condition): object {
  const { field, operator } = condition;
  if ('value' in condition) return { [field]: { [`$${operator}`]: condition.value } };
  const [first] = condition.values;
  const [one, any] = operator === 'in' ? ['$eq', '$in'] : ['$ne', '$nin'];
  const clause = { [field]: typeof first === 'boolean' ? { [one]: first } : { [any]: condition.values } };
  return operator === 'in' ? clause : { $or: [clause, { [field]: { $exists: false } }] };
}

export function pineconeBackend(reach: Reach): Backend {
  /** The SDK wraps what its `fetch` throws, and its own errors quote the service unmasked. So the first one counts. */
  async function withIndex<Result>(use: (index: Index) => Promise<Result>, harmless?: number): Promise<Result> {
    const { Pinecone } = (await import('@pinecone-database/pinecone')).default;
    let failure: unknown;
    const fetchApi: typeof fetch = async (url, init) => {
      try {
        const headers = Object.fromEntries(new Headers(init?.headers));
        return new Response((await post(reach, String(url), headers, String(init?.body), harmless)) || '{}');
      } catch (error) {
        failure = error;
        throw error;
      }
    };
    try {
      const client = new Pinecone({ apiKey: reach.apiKey ?? '', fetchApi, maxRetries: 0 });
      return await use(client.index({ host: reach.url.replace(/\/$/, ''), namespace: reach.namespace }));
    } catch (error) {
      if (failure || error instanceof MillraceError) throw failure ?? error;
      throw backendError(`${new URL(reach.url).host} did not answer as a Pinecone index does. Check the address.`);
    }
  }

  const MISSING_NAMESPACE = 404;
  return {
    async check(dimensions) {
      const { dimension } = await withIndex((index) => index.describeIndexStats());
      if (dimension && (dimensions === null || dimension === dimensions)) return;
      throw backendError(
        `The Pinecone index holds vectors of ${dimension ?? 'no'} dimensions, and the store needs a dense index${dimensions ? ` of ${dimensions}` : ''}.`,
      );
    },
    async put(all) {
      for (const records of requestsOf(all)) await withIndex((index) => index.upsert({ records }));
    },
    remove: (ids) => withIndex((index) => index.deleteMany({ ids }), MISSING_NAMESPACE),
    async nearest(vector, topK, conditions) {
      const filter = conditions.length > 0 ? { $and: conditions.map(clauseOf) } : undefined;
      const { matches } = await withIndex((index) => index.query({ vector: [...vector], topK, filter }));
      return matches.map(({ id }) => id);
    },
    clear: () => withIndex((index) => index.deleteAll(), MISSING_NAMESPACE),
  };
}
