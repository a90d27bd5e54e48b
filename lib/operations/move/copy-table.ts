import type Sqlite from 'better-sqlite3';
import type pg from 'pg';
import { MillraceError } from '@/lib/errors';
import { quoted, type Table } from '../tables';

export interface Copied {
  table: string;
  rows: number;
  /** Values with a NUL character, which PostgreSQL cannot store. Each NUL became U+FFFD. */
  mended: number;
}

const BATCH_BYTES = 2 * 1024 * 1024;
/** PostgreSQL takes 65,535 in a statement. */
const BATCH_VALUES = 10_000;

/** Times are milliseconds, or UTC text where SQLite filled in a default. PostgreSQL reads 0 and 1 as booleans. */
const toPostgresql = (value: unknown, type: string) =>
  type === 'DATETIME' && typeof value === 'bigint' ? new Date(Number(value)).toISOString() : value;

function* batches(source: Sqlite.Database, { name, columns }: Table, copied: Copied): Generator<unknown[]> {
  const select = source.prepare<[], unknown[]>(`SELECT ${quoted(columns.map(({ name }) => name))} FROM "${name}"`);
  let values: unknown[] = [];
  let bytes = 0;
  for (const row of select.raw().safeIntegers().iterate()) {
    for (const [index, { type }] of columns.entries()) {
      let value = toPostgresql(row[index], type);
      if (typeof value === 'string' && value.includes('\0')) {
        value = value.replaceAll('\0', '\uFFFD');
        copied.mended++;
      }
      if (typeof value === 'string' || value instanceof Uint8Array) bytes += value.length;
      values.push(value);
    }
    if (bytes < BATCH_BYTES && values.length < BATCH_VALUES) continue;
    yield values;
    [values, bytes] = [[], 0];
  }
  if (values.length > 0) yield values;
}

/** A column that numbers its rows must go on after those that were copied. */
async function advanceCounters(target: pg.Client, table: string): Promise<void> {
  const counted = `SELECT column_name AS "name" FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name = $1 AND column_default LIKE 'nextval%'`;
  for (const { name } of (await target.query(counted, [table])).rows) {
    const advance = `SELECT setval(pg_get_serial_sequence($1, $2), MAX("${name}")) FROM "${table}"`;
    await target.query(advance, [`"${table}"`, name]);
  }
}

/** Copies a table in bounded batches, and fails unless both sides then count the same. */
export async function copyTable(source: Sqlite.Database, target: pg.Client, table: Table): Promise<Copied> {
  const { name, columns } = table;
  const count = `SELECT COUNT(*) AS "count" FROM "${name}"`;
  const copied = { table: name, rows: Number(source.prepare(count).pluck().get()), mended: 0 };
  const insert = `INSERT INTO "${name}" (${quoted(columns.map(({ name }) => name))}) VALUES`;
  const tuple = (_: unknown, row: number) => `(${columns.map((_, at) => `$${row * columns.length + at + 1}`)})`;
  try {
    for (const values of batches(source, table, copied)) {
      await target.query(`${insert} ${Array.from({ length: values.length / columns.length }, tuple)}`, values);
    }
    await advanceCounters(target, name);
    const arrived = Number((await target.query(count)).rows[0].count);
    if (arrived !== copied.rows) throw new Error(`${arrived} of ${copied.rows} rows arrived`);
  } catch (cause) {
    const message = `The table ${name} could not be copied (${(cause as Error).message}). Nothing has moved, and SQLite is as it was.`;
    throw new MillraceError('MOVE_FAILED', message, { cause });
  }
  return copied;
}
