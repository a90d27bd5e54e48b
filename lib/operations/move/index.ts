import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { MillraceError } from '@/lib/errors';
import { findVaultKey } from '@/lib/platform/crypto/vault-key';
import type { Sql } from '@/lib/platform/database';
import { toQuery } from '@/lib/platform/database/postgresql-query';
import { openDiskStore, openFileStore } from '@/lib/platform/files';
import { hasMoved, MOVED } from '@/lib/platform/moved';
import type { Settings } from '@/lib/platform/settings';
import { findEmbedded, whileStopped, withDatabase } from '../instance';
import { markRestored } from '../restored-runs';
import { copyFiles, type FileTally } from '../stored-files';
import { quoted, readTables, type Table } from '../tables';
import { type Copied, copyTable } from './copy-table';

const MARK_MOVED = 'INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?) ON CONFLICT DO NOTHING';

/** Copies the data folder's files to the bucket, and leaves them where they are too. It can be run again. */
export async function moveFiles(settings: Settings, sql: Sql): Promise<FileTally> {
  if (!settings.bucket) throw new MillraceError('INVALID_SETTING', 'Set MILLRACE_S3_URL to the bucket to move to.');
  return copyFiles(sql, await openDiskStore(settings), await openFileStore(settings));
}

/** A database on which a server was only started holds nothing but that server's settings, and those give way. */
async function takeEmpty(target: pg.Client, tables: Table[]): Promise<void> {
  const names = tables.map(({ name }) => name);
  await target.query(`LOCK TABLE ${quoted(names)} IN EXCLUSIVE MODE; DELETE FROM "InstanceSetting"`);
  for (const name of names) {
    if (!(await target.query(`SELECT 1 FROM "${name}" LIMIT 1`)).rowCount) continue;
    const message = `The PostgreSQL database already has rows in ${name}, and a move overwrites nothing. If an earlier move filled it, start Millrace on it; otherwise use a new database.`;
    throw new MillraceError('ALREADY_EXISTS', message);
  }
}

async function copyDatabase(path: string, connectionString: string, movedBefore: boolean): Promise<Copied[]> {
  const source = new Sqlite(path);
  // An error fails the query that is under way.
  const target = new pg.Client({ connectionString }).on('error', () => {});
  try {
    // The write lock keeps out other commands, whose changes would be left behind.
    source.exec('PRAGMA synchronous = FULL; BEGIN IMMEDIATE');
    const tables = readTables(source);
    await target.connect();
    await target.query('BEGIN; SET LOCAL synchronous_commit = on');
    await takeEmpty(target, tables);
    const copied: Copied[] = [];
    for (const table of tables) copied.push(await copyTable(source, target, table));
    await target.query('DELETE FROM "InstanceSetting" WHERE "name" = $1', [MOVED]);
    // Runs that were moved once already may have gone on there.
    for (const { sql, params } of movedBefore ? markRestored() : []) await target.query(toQuery(sql, params));
    await target.query(`ANALYZE ${quoted(tables.map(({ name }) => name))}`);

    // SQLite retires first, so that no crash leaves two databases that would both run the same runs.
    source.prepare(MARK_MOVED).run(MOVED, new Date().toISOString());
    source.exec('COMMIT');
    await target.query('COMMIT');
    return copied;
  } finally {
    source.close();
    await target.end();
  }
}

/** Moves the stopped embedded instance into the empty database of the settings, in one transaction. */
export async function moveDatabase(settings: Settings): Promise<{ tables: Copied[]; files?: FileTally }> {
  const { dataDir, databaseUrl, bucket } = settings;
  if (!databaseUrl) throw new MillraceError('INVALID_SETTING', 'Set DATABASE_URL to the database to move to.');
  const path = findEmbedded(dataDir);

  return whileStopped(settings, () =>
    withDatabase({ dataDir }, async ({ sql }) => {
      // Servers on PostgreSQL will need the same key.
      await findVaultKey(settings, sql);
      const files = bucket && (await moveFiles(settings, sql));
      return { tables: await copyDatabase(path, databaseUrl, await hasMoved(sql)), files };
    }),
  );
}
