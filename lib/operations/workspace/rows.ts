import type { Sql } from '@/lib/platform/database';
import { oneOf } from '@/lib/platform/one-of';
import { paced } from '../retention/pace';
import { schemaTables, type Table } from '../tables';
import { type Condition, isOneStretch, walk } from '../walk';

const OWNER = 'workspaceId';

/** The large tables that have no index by workspace, with the table whose ids an index of theirs begins with. */
const PARENTS: Record<string, { parent: string; column: string }> = {
  JournalSegment: { parent: 'Run', column: 'runId' },
  ChatMessage: { parent: 'Conversation', column: 'conversationId' },
  TrialResult: { parent: 'Trial', column: 'trialId' },
  KnowledgeEdition: { parent: 'KnowledgeStore', column: 'storeId' },
  KnowledgeChunk: { parent: 'KnowledgeEdition', column: 'editionId' },
  KnowledgePage: { parent: 'KnowledgeIngestion', column: 'ingestionId' },
};

/** Every table that holds workspaces' rows, each after those that it refers to. */
export const tenantTables = () =>
  schemaTables()
    .filter(({ columns }) => columns.some(({ name }) => name === OWNER))
    .sort((a, b) => Number(a.name in PARENTS) - Number(b.name in PARENTS));

/** The order in which an index lists the rows with one value in a column, if any does. */
function orderWithin({ indexes, key, columns }: Table, column: string): string[] | undefined {
  const isRequired = (name: string) => columns.some((one) => one.name === name && one.required);
  const orders = [key, ...indexes]
    .filter(([first, ...rest]) => first === column && rest.every(isRequired))
    .map((index) => ({ order: [...new Set([...index, ...key])].slice(1), given: index.length - 1 }));
  // What the index does not order is sorted anew for each stretch.
  const best =
    orders.find(({ order, given }) => order.length === given) ?? orders.find(({ given }) => given > 0) ?? orders[0];
  return best?.order.length === 0 ? [column] : best?.order;
}

const namesOf = ({ columns }: Table, ...types: string[]) =>
  columns.filter(({ type }) => types.includes(type)).map(({ name }) => name);

/** A table with no index on the column is gone through whole, since one statement that searched it would hold up SQLite. */
async function* rowsWith(sql: Sql, table: Table, column: string, value: string): AsyncGenerator<Condition | undefined> {
  const order = orderWithin(table, column);
  const key = order ?? table.key;
  const own = { sql: `"${column}" = ?`, params: [value] };
  const stretches = walk<Record<string, unknown>>(sql, {
    table: table.name,
    key,
    columns: key.includes(column) ? [] : [column],
    weigh: namesOf(table, 'TEXT', 'BLOB'),
    times: namesOf(table, 'DATETIME'),
    within: order && own,
  });
  // The concatenation keeps the planner from an index on the column that does not have this order.
  const owner = order ? own.sql : `"${column}" || '' = ?`;
  for await (const { rows, range } of stretches) {
    const hasAny = rows.some((row) => row[column] === value);
    yield hasAny ? { sql: `${owner} AND ${range.sql}`, params: [value, ...range.params] } : undefined;
  }
}

/** The rows of these parents: together if they are few, or else those of each half of the parents. */
async function* rowsUnder(
  sql: Sql,
  table: Table,
  column: string,
  ids: string[],
): AsyncGenerator<Condition | undefined> {
  const all = oneOf(column, ids);
  if (await isOneStretch(sql, { table: table.name, weigh: namesOf(table, 'TEXT', 'BLOB'), within: all })) yield all;
  else if (ids.length === 1) yield* rowsWith(sql, table, column, ids[0] as string);
  else
    for (const half of [ids.slice(0, ids.length >> 1), ids.slice(ids.length >> 1)])
      yield* rowsUnder(sql, table, column, half);
}

interface Search {
  workspaceId: string;
  /** Also finds the rows whose parent is gone, for which it reads every workspace's. */
  thorough?: boolean;
  signal?: AbortSignal;
}

async function* search(
  sql: Sql,
  table: Table,
  { workspaceId, thorough }: Search,
): AsyncGenerator<Condition | undefined> {
  const way = thorough ? undefined : PARENTS[table.name];
  const parent = way && schemaTables().find(({ name }) => name === way.parent);
  if (!parent) return yield* rowsWith(sql, table, OWNER, workspaceId);
  for await (const some of search(sql, parent, { workspaceId })) {
    const found =
      some && (await sql.query<{ id: string }>(`SELECT "id" FROM "${parent.name}" WHERE ${some.sql}`, some.params));
    if (found?.length)
      yield* rowsUnder(
        sql,
        table,
        way.column,
        found.map(({ id }) => id),
      );
    else yield undefined;
  }
}

/** Conditions that cover a workspace's rows of a table, a few at a time. */
export async function* stretchesOf(sql: Sql, table: Table, wanted: Search): AsyncGenerator<Condition> {
  for await (const stretch of paced(search(sql, table, wanted), wanted.signal)) if (stretch) yield stretch;
}
