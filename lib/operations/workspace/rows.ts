import type { Sql } from '@/lib/platform/database';
import { paced } from '../retention/pace';
import { schemaTables, type Table } from '../tables';
import { type Condition, walk } from '../walk';

const OWNER = 'workspaceId';

/** Every table that holds workspaces' rows, each after those that it refers to. */
export const tenantTables = () => schemaTables().filter(({ columns }) => columns.some(({ name }) => name === OWNER));

/** The order in which an index lists one workspace's rows, if any does. */
function orderWithin({ indexes, key, columns }: Table): string[] | undefined {
  const isRequired = (name: string) => columns.some((column) => column.name === name && column.required);
  const orders = [key, ...indexes]
    .filter(([first, ...rest]) => first === OWNER && rest.every(isRequired))
    .map((index) => ({ order: [...new Set([...index, ...key])].slice(1), given: index.length - 1 }));
  // What the index does not order is sorted anew for each stretch.
  const best =
    orders.find(({ order, given }) => order.length === given) ?? orders.find(({ given }) => given > 0) ?? orders[0];
  return best?.order.length === 0 ? [OWNER] : best?.order;
}

/**
 * Conditions that cover a workspace's rows of a table, a few at a time. A table with no index by workspace is gone
 * through whole, since one statement that searched it would hold up every run on SQLite.
 */
export async function* stretchesOf(
  sql: Sql,
  table: Table,
  workspaceId: string,
  signal?: AbortSignal,
): AsyncGenerator<Condition> {
  const order = orderWithin(table);
  const key = order ?? table.key;
  const own = { sql: `"${OWNER}" = ?`, params: [workspaceId] };
  const namesOf = (...types: string[]) =>
    table.columns.filter(({ type }) => types.includes(type)).map(({ name }) => name);
  const stretches = walk<{ workspaceId: string }>(sql, {
    table: table.name,
    key,
    columns: key.includes(OWNER) ? [] : [OWNER],
    weigh: namesOf('TEXT', 'BLOB'),
    times: namesOf('DATETIME'),
    within: order && own,
  });
  for await (const { rows, range } of paced(stretches, signal)) {
    if (rows.every((row) => row.workspaceId !== workspaceId)) continue;
    // The concatenation keeps the planner from an index by workspace that does not have this order.
    const owner = order ? own.sql : `"${OWNER}" || '' = ?`;
    yield { sql: `${owner} AND ${range.sql}`, params: [workspaceId, ...range.params] };
  }
}
