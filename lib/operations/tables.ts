import Sqlite from 'better-sqlite3';
import migrations from '@/generated/sqlite-migrations.json';

export interface Column {
  name: string;
  /** As SQLite declares it: TEXT, DATETIME, BOOLEAN, BLOB and so on. */
  type: string;
  required: 0 | 1;
}

export interface Table {
  name: string;
  columns: Column[];
  /** The primary key's columns, in order. */
  key: string[];
  /** The columns of each that lists every row. */
  indexes: string[][];
}

export const quoted = (names: string[]) => names.map((name) => `"${name}"`).join(', ');

const NAMES = `SELECT "name" FROM pragma_table_list WHERE "schema" = 'main' AND "type" = 'table'
  AND "name" NOT GLOB 'sqlite_*' AND "name" <> '_prisma_migrations' ORDER BY "name"`;
const COLUMNS = 'SELECT "name", "type", "notnull" AS "required" FROM pragma_table_info(?)';
const KEY = 'SELECT "name" FROM pragma_table_info(?) WHERE "pk" > 0 ORDER BY "pk"';
const INDEXES = 'SELECT "name" FROM pragma_index_list(?) WHERE NOT "partial" ORDER BY "name"';
const INDEXED = 'SELECT "name" FROM pragma_index_info(?) ORDER BY "seqno"';
const PARENTS = 'SELECT "table" FROM pragma_foreign_key_list(?)';

/** Every table of a SQLite database, each after those that it refers to. */
export function readTables(connection: Sqlite.Database): Table[] {
  const list = (sql: string, ...params: string[]) =>
    connection
      .prepare<string[], string>(sql)
      .pluck()
      .all(...params);
  const seen = new Set<string>();
  const visit = (name: string): Table[] => {
    if (seen.has(name)) return [];
    seen.add(name);
    const table = {
      name,
      columns: connection.prepare<[string], Column>(COLUMNS).all(name),
      key: list(KEY, name),
      indexes: list(INDEXES, name).map((index) => list(INDEXED, index)),
    };
    return [...list(PARENTS, name).flatMap(visit), table];
  };
  return list(NAMES).flatMap(visit);
}

/** This release's tables, which are the same on both databases. */
export function schemaTables(): Table[] {
  const connection = new Sqlite(':memory:');
  for (const { sql } of migrations) connection.exec(sql);
  const tables = readTables(connection);
  connection.close();
  return tables;
}
