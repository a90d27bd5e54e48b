import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import migrations from '@/generated/sqlite-migrations.json';
import { hasCode } from '@/lib/errors';
import { ensureFile } from '../disk';
import { rethrow } from './errors';
import { type AppliedMigration, createHistory, pendingMigrations, READ_HISTORY, record } from './migrations';
import { createQueue } from './queue';
import { Commits } from './sqlite-commits';
import { BUSY_MS, cachedStatements, toSqlite, WRITER_SETUP } from './sqlite-writer';
import type { Backend, Param } from './types';

/** When two processes switch a new database at once, SQLite fails one at once instead of letting it wait. */
async function useWriteAheadLog(connection: Sqlite.Database): Promise<void> {
  for (const deadline = Date.now() + BUSY_MS; ; await sleep(10)) {
    try {
      connection.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!hasCode(error, 'SQLITE_BUSY') || Date.now() > deadline) throw error;
    }
  }
}

function migrate(connection: Sqlite.Database): void {
  const applyPending = connection.transaction(() => {
    connection.exec(createHistory('DATETIME'));
    const applied = connection.prepare<[], AppliedMigration>(READ_HISTORY).all();
    for (const migration of pendingMigrations(migrations, applied)) {
      connection.exec(migration.sql);
      const { sql, params } = record(migration);
      connection.prepare(sql).run(params.map(toSqlite));
    }
  });
  // A migration changes a table by copying and dropping it, and the drop would cascade. This switch does nothing
  // inside a transaction, so the migration's own use of it is not enough.
  connection.pragma('foreign_keys = OFF');
  applyPending.immediate();
  connection.pragma('foreign_keys = ON');
}

export async function openSqlite(dataDir: string): Promise<Backend> {
  const path = join(dataDir, 'millrace.db');
  // SQLite would make the file readable by all, and the operator's folder may be too.
  await ensureFile(path, new Uint8Array());

  const writer = new Sqlite(path, { timeout: BUSY_MS });
  try {
    // Lets retention shrink the file. Only an empty file can be given it, and on any other it would wait to write.
    if (writer.pragma('page_count', { simple: true }) === 0) writer.pragma('auto_vacuum = INCREMENTAL');
    await useWriteAheadLog(writer);
    writer.exec(WRITER_SETUP);
    migrate(writer);
  } catch (error) {
    writer.close();
    throw error;
  }
  const reader = new Sqlite(path, { timeout: BUSY_MS, readonly: true });

  const forWriting = cachedStatements(writer);
  const forReading = cachedStatements(reader);
  const inTurn = createQueue();
  const commits = new Commits(writer);
  // Without a transaction of its own, a RETURNING statement could hand back its rows and then fail to commit.
  const commitReturning = writer.transaction((sql: string, params: Param[]) =>
    forWriting(sql).all(params.map(toSqlite)),
  ).immediate;

  return {
    sql: {
      transact: (statements) => inTurn(() => commits.commit(statements)).catch(rethrow),
      mutate: <Row>(sql: string, params: Param[]) => inTurn(() => commitReturning(sql, params) as Row[]).catch(rethrow),
      async query<Row>(sql: string, params: Param[]) {
        try {
          return forReading(sql).all(params.map(toSqlite)) as Row[];
        } catch (error) {
          return rethrow(error);
        }
      },
    },
    inTurn,
    loadClient: async () => (await import('./sqlite-client')).createClient(path),
    writeIsolation: 'Serializable',
    // The database lies in the data folder, whose lock covers it.
    claim: async () => async () => {},
    openChannel: () => Promise.reject(new TypeError('SQLite serves one process.')),
    close: () =>
      inTurn(async () => {
        await commits.close();
        reader.close();
        writer.close();
      }),
  };
}
