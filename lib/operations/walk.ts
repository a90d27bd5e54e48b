import type { Param, Sql } from '@/lib/platform/database';
import { quoted } from './tables';

export interface Condition {
  sql: string;
  params: Param[];
}

export interface Stretch<Row> {
  rows: Row[];
  /** True of exactly the keys from its first row to its last. */
  range: Condition;
}

interface Route {
  table: string;
  key: string[];
  /** What to read beside the key. */
  columns?: string[];
  /** Text columns whose size cuts a stretch short. They are not read. */
  weigh?: string[];
  /** The columns of the key that hold times. */
  times?: string[];
  /** Only these rows. A range says nothing of it. */
  within?: Condition | undefined;
}

const ALL: Condition = { sql: 'TRUE', params: [] };
const STRETCH_ROWS = 200;
const STRETCH_BYTES = 4 * 1024 * 1024;

const weightOf = (weigh: string[]) => ['0', ...weigh.map((name) => `COALESCE(octet_length("${name}"), 0)`)].join(' + ');

/** Whether these rows are few and small enough for one statement. */
export async function isOneStretch(sql: Pick<Sql, 'query'>, { table, weigh = [], within = ALL }: Omit<Route, 'key'>) {
  const some = `SELECT ${weightOf(weigh)} AS "weight" FROM "${table}" WHERE ${within.sql} LIMIT ${STRETCH_ROWS + 1}`;
  const text = `SELECT COUNT(*) AS "rows", COALESCE(SUM("weight"), 0) AS "bytes" FROM (${some}) AS "some"`;
  const [size] = await sql.query<{ rows: number; bytes: number }>(text, within.params);
  return size !== undefined && size.rows <= STRETCH_ROWS && size.bytes <= STRETCH_BYTES;
}

/** What the two keys begin with alike is compared by itself: an older PostgreSQL ends a scan by the first column only. */
function between(key: string[], first: Param[], last: Param[]): Condition {
  const alike = key.findIndex((_, index) => index === key.length - 1 || first[index] !== last[index]);
  const rest = key.slice(alike);
  const [names, marks] = [quoted(rest), rest.map(() => '?').join(', ')];
  const terms = key.slice(0, alike).map((name) => `"${name}" = ?`);
  return {
    sql: [...terms, `(${names}) >= (${marks})`, `(${names}) <= (${marks})`].join(' AND '),
    params: [...first, ...last.slice(alike)],
  };
}

/**
 * Goes through a table in the order of its key, a small stretch at a time, so that no statement takes long. Each time
 * that it is iterated it goes on from where it stopped.
 */
export function walk<Row>(
  sql: Pick<Sql, 'query'>,
  { table, key, columns = [], weigh = [], times = [], within = ALL }: Route,
): AsyncIterable<Stretch<Row>> {
  type Found = Row & Record<string, Param> & { weight: number };
  const [names, marks] = [quoted(key), key.map(() => '?').join(', ')];
  const select = `SELECT ${quoted([...key, ...columns])}, ${weightOf(weigh)} AS "weight" FROM "${table}"`;
  const keyOf = (row?: Found) =>
    row ? key.map((name) => (times.includes(name) ? new Date(row[name] as number) : (row[name] as Param))) : [];
  let last: Found | undefined;

  return {
    async *[Symbol.asyncIterator]() {
      for (;;) {
        const after = last ? `AND (${names}) > (${marks})` : '';
        const text = `${select} WHERE ${within.sql} ${after} ORDER BY ${names} LIMIT ${STRETCH_ROWS}`;
        const found = await sql.query<Found>(text, [...within.params, ...keyOf(last)]);
        if (found.length === 0) return;
        let bytes = 0;
        const rows = found.filter((row, index) => {
          bytes += row.weight;
          return index === 0 || bytes <= STRETCH_BYTES;
        });
        last = rows.at(-1);
        yield { rows, range: between(key, keyOf(rows[0]), keyOf(last)) };
      }
    },
  };
}
