import { z } from 'zod';
import { sendJson, serve } from '../support/loopback';

export const KEY = 'backend-key-7Qx';
const DIMENSIONS = 64;

const values = z
  .array(z.number())
  .length(DIMENSIONS)
  .refine((all) => all.some(Boolean));
const metadata = z
  .record(z.string().regex(/^[^$]/), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
  .refine((fields) => JSON.stringify(fields).length <= 40 * 1024);
const records = z
  .array(z.strictObject({ id: z.string().max(512), values, metadata }))
  .min(1)
  .max(1000);
const ids = z.array(z.string()).min(1).max(1000);
const topK = z.int().min(1).max(10_000);
const request = (shape) => z.strictObject({ namespace: z.string().regex(/^[\w-]{1,512}$/), ...shape });

const COMPARE = { gt: (a, b) => a > b, gte: (a, b) => a >= b, lt: (a, b) => a < b, lte: (a, b) => a <= b };
const compares = (operator, value, bound) =>
  typeof value === 'number' && COMPARE[operator](value, z.number().parse(bound));
const holds = (value, wanted) => [value].flat().some((member) => wanted.includes(member));

/** `hooks.before(path)` may wait, or give a status to fail with. While `hooks.lagging`, writes do not show. */
async function vectorService(isAuthorised, routesOf) {
  const namespaces = new Map();
  const hooks = { before: (_path) => undefined, lagging: false };
  const faults = [];
  const space = (name) => namespaces.get(name) ?? namespaces.set(name, new Map()).get(name);
  const routes = routesOf({
    namespaces,
    put: (name, given) => hooks.lagging || given.map((record) => space(name).set(record.id, record)),
    remove: (name, keys) => hooks.lagging || keys.map((key) => namespaces.get(name)?.delete(key)),
    nearest: (name, vector, count, meets) =>
      [...(namespaces.get(name)?.values() ?? [])]
        .filter((record) => meets(record.metadata))
        .map(({ id, values: own }) => ({ id, score: own.reduce((sum, value, at) => sum + value * vector[at], 0) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, count),
  });
  const server = await serve(async ({ method, url, headers, text }, response) => {
    if (!isAuthorised(headers))
      return sendJson(response, { message: `Bad key in ${JSON.stringify(headers)}`.slice(0, 400) }, 401);
    const status = await hooks.before(url);
    if (status) return sendJson(response, { message: `Scripted failure for ${KEY}` }, status);
    try {
      if (method !== 'POST' || Buffer.byteLength(text) > 2_000_000) throw new Error('Not a POST of at most 2 MB');
      const [schema, answer] = routes[url];
      const body = answer(schema.parse(JSON.parse(text)));
      sendJson(response, body?.matches || body?.dimension ? body : {}, body === 404 ? 404 : 200);
    } catch (error) {
      faults.push(`${url}: ${error}`);
      sendJson(response, { message: String(error) }, 400);
    }
  });
  const size = () => [...namespaces.values()].reduce((sum, held) => sum + held.size, 0);
  return { ...server, namespaces, hooks, faults, size };
}

/** A comparison fails for a record that lacks its field, which is the reading least kind to a client. */
function meetsPinecone(filter, fields) {
  return Object.entries(filter).every(([name, test]) => {
    if (name === '$and') return test.every((part) => meetsPinecone(part, fields));
    if (name === '$or') return test.some((part) => meetsPinecone(part, fields));
    const [[operator, operand]] = Object.entries(test);
    if (operator === '$exists') return name in fields === operand;
    if (/^\$n?in$/.test(operator))
      z.array(z.union([z.string(), z.number()]))
        .min(1)
        .parse(operand);
    if (!(name in fields)) return false;
    if (operator === '$eq' || operator === '$in') return holds(fields[name], [operand].flat());
    if (operator === '$ne' || operator === '$nin') return !holds(fields[name], [operand].flat());
    return compares(operator.slice(1), fields[name], operand);
  });
}

/** The data plane of one index, with Pinecone's limits. */
export async function fakePinecone() {
  const service = await vectorService(
    (headers) => headers['api-key'] === KEY && /^\d{4}-\d\d$/.test(headers['x-pinecone-api-version']),
    ({ namespaces, put, remove, nearest }) => ({
      '/describe_index_stats': [z.strictObject({}), () => ({ dimension: DIMENSIONS, namespaces: {} })],
      '/vectors/upsert': [request({ vectors: records }), ({ namespace, vectors }) => put(namespace, vectors)],
      '/vectors/delete': [
        z.union([request({ ids, deleteAll: z.literal(false).optional() }), request({ deleteAll: z.literal(true) })]),
        ({ namespace, ids: keys }) =>
          !namespaces.has(namespace) ? 404 : keys ? remove(namespace, keys) : namespaces.delete(namespace),
      ],
      '/query': [
        request({ vector: values, topK, filter: z.looseObject({}).optional() }),
        ({ namespace, vector, topK: count, filter = {} }) => ({
          matches: nearest(namespace, vector, count, (fields) => meetsPinecone(filter, fields)),
        }),
      ],
    }),
  );
  return {
    ...service,
    config: { type: 'pinecone', url: service.url, apiKey: '${credential.BACKEND}', settleSeconds: 0 },
  };
}

/** The service that docs/knowledge.md describes. */
export async function fakeHttpBackend() {
  const meets = ({ field, operator, values: wanted, value }, fields) =>
    wanted ? holds(fields[field], wanted) === (operator === 'in') : compares(operator, fields[field], value);
  const service = await vectorService(
    (headers) => headers.authorization === `Bearer ${KEY}`,
    ({ namespaces, put, remove, nearest }) => ({
      '/upsert': [request({ records }), (body) => put(body.namespace, body.records)],
      '/delete': [request({ ids }), (body) => remove(body.namespace, body.ids)],
      '/clear': [request({}), ({ namespace }) => namespaces.delete(namespace)],
      '/query': [
        request({ vector: values, topK, filter: z.array(z.looseObject({})) }),
        ({ namespace, vector, topK: count, filter }) => ({
          matches: nearest(namespace, vector, count, (fields) => filter.every((condition) => meets(condition, fields))),
        }),
      ],
    }),
  );
  return { ...service, config: { type: 'http', url: service.url, apiKey: '${credential.BACKEND}' } };
}
