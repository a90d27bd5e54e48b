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
  const weight = ['0', ...weigh.map((name) => `COALESCE(octet_length("${name}"), 0)`)].join(' + ');
  const select = `SELECT ${quoted([...key, ...columns])}, ${weight} AS "weight" FROM "${table}"`;
  const between = `(${names}) >= (${marks}) AND (${names}) <= (${marks})`;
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
        yield { rows, range: { sql: between, params: [...keyOf(rows[0]), ...keyOf(last)] } };
      }
    },
  };
}
