import Sqlite from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { GUARD_FAILED, type Param, type Statement } from './types';

/** better-sqlite3 is built to sync a write-ahead log only at checkpoints, which can lose the last commits. */
export const WRITER_SETUP = 'PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON';
/** How long to wait for another process's write. */
export const BUSY_MS = 10_000;

export function toSqlite(param: Param): string | number | bigint | Uint8Array | null {
  if (typeof param === 'boolean') return param ? 1 : 0;
  return param instanceof Date ? param.getTime() : param;
}

export function cachedStatements(connection: Sqlite.Database): (sql: string) => Sqlite.Statement {
  const cache = new LRUCache<string, Sqlite.Statement>({ max: 500, memoMethod: (sql) => connection.prepare(sql) });
  return (sql) => cache.get(sql) ?? cache.memo(sql);
}

/** How a commit went, in a form that can pass between threads. */
export interface Receipt {
  ms: number;
  failure?: { message: string; code: unknown };
}

/** What a thread with a connection of its own does. */
export interface Operations {
  open(path: string): void;
  /** Unless `mayCheckpoint`, it leaves the log to grow. */
  commit(statements: Statement[], mayCheckpoint: boolean): Receipt;
  checkpoint(): void;
}

export function committerOn(connection: Sqlite.Database): Operations['commit'] {
  const prepared = cachedStatements(connection);
  const commit = connection.transaction((statements: Statement[]) => {
    for (const { sql, params, guarded } of statements) {
      if (prepared(sql).run(params.map(toSqlite)).changes === 0 && guarded)
        throw new Sqlite.SqliteError('A guarded statement changed no row.', GUARD_FAILED);
    }
  }).immediate;
  const usualPages = connection.pragma('wal_autocheckpoint', { simple: true });
  let checkpoints = true;
  return (statements, mayCheckpoint) => {
    const began = performance.now();
    if (mayCheckpoint !== checkpoints) connection.pragma(`wal_autocheckpoint = ${mayCheckpoint ? usualPages : 0}`);
    checkpoints = mayCheckpoint;
    try {
      commit(statements);
      return { ms: performance.now() - began };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      return { ms: performance.now() - began, failure: { message, code } };
    }
  };
}
