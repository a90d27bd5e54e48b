import { MillraceError } from '@/lib/errors';
import type { Param, Sql } from '@/lib/platform/database';
import type { Condition } from '../filter';
import type { Backend } from './types';
import { backendError } from './wire';

/** pgvector's limits: of an HNSW index over `halfvec`, and of `hnsw.ef_search`. */
const MOST_INDEXED_DIMENSIONS = 4000;
const MOST_BREADTH = 1000;
const LEAST_BREADTH = 200;
const SIGNS = { gt: '>', gte: '>=', lt: '<', lte: '<=' };
/** `IF NOT EXISTS` does not hold against another session that creates the same thing. */
const ONE_AT_A_TIME = 'SELECT pg_advisory_xact_lock(72707370)';

/** The filter as a JSON path, which travels as one parameter. Its strings are JSON's, and it looks inside lists. */
function pathOf(filter: Condition[]): string {
  const clauses = filter.map((condition) => {
    const test =
      'value' in condition
        ? `@ ${SIGNS[condition.operator]} ${condition.value}`
        : condition.values.map((value) => `@ == ${JSON.stringify(value)}`).join(' || ');
    return `${condition.operator === 'nin' ? '!' : ''}exists($.${JSON.stringify(condition.field)} ? (${test}))`;
  });
  return clauses.join(' && ') || 'true';
}

const missing = () => backendError("The store's pgvector table is missing. Set its backend again to fill a new one.");

/** A table of its own in Millrace's PostgreSQL. `id` is made by the server. Half precision only picks candidates. */
export function pgvectorBackend(sql: Sql, id: string, isNew: boolean): Backend {
  const table = `millrace_vectors."${id}"`;
  const literal = (vector: Float32Array) => `[${Array.from(vector, (value) => Math.round(value * 1e6) / 1e6)}]`;
  const define = (...statements: string[]) =>
    sql.transact([ONE_AT_A_TIME, ...statements].map((text) => ({ sql: text, params: [] })));

  async function exists(): Promise<boolean> {
    const [row] = await sql.query<{ found: number }>('SELECT to_regclass(?) IS NOT NULL AS "found"', [table]);
    return row?.found === 1;
  }

  function create(dimensions: number): Promise<void> {
    const columns = `"key" text PRIMARY KEY, "fields" jsonb NOT NULL, "vector" halfvec(${dimensions}) NOT NULL`;
    const index = `CREATE INDEX IF NOT EXISTS "${id}_near" ON ${table} USING hnsw ("vector" halfvec_ip_ops)`;
    return define(
      `CREATE TABLE IF NOT EXISTS ${table} (${columns})`,
      ...(dimensions <= MOST_INDEXED_DIMENSIONS ? [index] : []),
    );
  }

  return {
    async check() {
      await define('CREATE EXTENSION IF NOT EXISTS vector', 'CREATE SCHEMA IF NOT EXISTS millrace_vectors').catch(
        (error) => {
          if (error instanceof MillraceError) throw error;
          throw backendError(
            `pgvector cannot be used (${error.message}). Install pgvector 0.8 or later, and have a superuser run CREATE EXTENSION vector in Millrace's database.`,
          );
        },
      );
    },

    async put(records) {
      if (records[0] && !(await exists())) {
        // A table begun again now would hold only the newest chunks.
        if (!isNew) throw missing();
        await create(records[0].vector.length);
      }
      const rows = records.map(({ key, fields, vector }) => ({ key, fields, vector: literal(vector) }));
      const insert = `INSERT INTO ${table} SELECT "key", "fields", "vector"::halfvec
        FROM json_to_recordset(?::json) AS given("key" text, "fields" jsonb, "vector" text) ON CONFLICT DO NOTHING`;
      await sql.mutate(insert, [JSON.stringify(rows)]);
    },

    async remove(keys) {
      const among = 'ARRAY(SELECT json_array_elements_text(?::json))';
      if (await exists()) await sql.mutate(`DELETE FROM ${table} WHERE "key" = ANY(${among})`, [JSON.stringify(keys)]);
    },

    async nearest(vector, count, filter) {
      if (!(await exists())) throw missing();
      const keys = async (where: string, order: string, param: Param) => {
        const text = `SELECT "key" FROM ${table} WHERE ${where} ORDER BY ${order} LIMIT ?`;
        return (await sql.query<{ key: string }>(text, [param, literal(vector), count])).map(({ key }) => key);
      };
      if (filter.length === 0 && count <= MOST_BREADTH) {
        // The setting is made before the scan begins, and ends with the statement.
        const widen = `(SELECT set_config('hnsw.ef_search', ?, true)) IS NOT NULL`;
        const found = await keys(widen, '"vector" <#> ?::halfvec', String(Math.max(count, LEAST_BREADTH)));
        if (found.length === count) return found;
      }
      // The graph is filtered only after it is searched, and dead rows take up its answer. Adding 0 passes it by.
      return keys('"fields" @@ ?::jsonpath', '("vector" <#> ?::halfvec) + 0', pathOf(filter));
    },

    clear: () => define(`DROP TABLE IF EXISTS ${table}`),
  };
}
