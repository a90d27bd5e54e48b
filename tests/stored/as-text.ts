// A data folder as text: its rows as SQL, the migrations that it had, and its other files as they are.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { copyTable } from '@/lib/operations/move/copy-table';
import { quoted, readTables } from '@/lib/operations/tables';
import { createHistory, record } from '@/lib/platform/database/migrations';
import { PROVIDERS, readMigrations } from '@/scripts/schema/source.mjs';

const DATABASE = 'millrace.db';

export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));
export const writeJson = (value: unknown, ...path: string[]) =>
  writeFileSync(join(...path), `${JSON.stringify(value, null, 2)}\n`);

export function writeAsText(dataDir: string, to: string) {
  cpSync(dataDir, join(to, 'folder'), { recursive: true, filter: (path) => !/\.(db(-\w+)?|lock)$/.test(path) });
  const database = new Sqlite(join(dataDir, DATABASE), { readonly: true });
  const rows = readTables(database).flatMap(({ name, columns }) => {
    const names = columns.map((column) => column.name);
    const values = database.prepare(`SELECT ${names.map((one) => `quote("${one}")`)} FROM "${name}"`).raw();
    const tuples = values.all().map((row) => `(${row.join(', ')})`);
    return tuples.length > 0 ? `INSERT INTO "${name}" (${quoted(names)}) VALUES\n${tuples.join(',\n')};\n` : [];
  });
  database.close();
  writeFileSync(join(to, 'rows.sql'), rows.join('\n'));
  const checksums = (provider) => readMigrations(provider).map((one) => [one.name, record(one).params[1]]);
  const migrations = PROVIDERS.map((provider) => [provider, Object.fromEntries(checksums(provider))]);
  writeJson(Object.fromEntries(migrations), to, 'migrations.json');
}

/** The migrations that the folder had, and a history with the checksums that they had then. */
function schemaOf(from: string, provider: string, timeType: string): string {
  const had = readJson(from, 'migrations.json')[provider];
  const columns = quoted(['id', 'migration_name', 'checksum']);
  const steps = readMigrations(provider)
    .filter(({ name }) => name in had)
    .map(
      ({ name, sql }) =>
        `${sql}; INSERT INTO "_prisma_migrations" (${columns}) VALUES ('${name}', '${name}', '${had[name]}')`,
    );
  return [createHistory(timeType), ...steps].join(';\n');
}

/** Lays the folder out as its own release left it, on the database that `env` names. */
export async function layOut(from: string, { MILLRACE_DATA_DIR: dataDir, DATABASE_URL: url }) {
  mkdirSync(dataDir, { recursive: true });
  cpSync(join(from, 'folder'), dataDir, { recursive: true });
  const database = new Sqlite(url ? ':memory:' : join(dataDir, DATABASE));
  database.exec(`BEGIN; ${schemaOf(from, 'sqlite', 'DATETIME')}; ${readFileSync(join(from, 'rows.sql'))} COMMIT`);
  if (url) {
    const target = new pg.Client({ connectionString: url, options: '-c timezone=UTC' });
    await target.connect();
    await target.query(schemaOf(from, 'postgresql', 'TIMESTAMPTZ'));
    for (const table of readTables(database)) await copyTable(database, target, table);
    await target.end();
  }
  database.close();
}
