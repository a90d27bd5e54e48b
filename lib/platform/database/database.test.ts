import { statSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { administer, describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '@/tests/support/database';
import { readSettings } from '../settings';
import { ConflictError, openDatabase } from '.';

async function open(env) {
  const database = await openDatabase(readSettings(env));
  onTestFinished(() => database.close());
  return database;
}

const setting = (name, value = 'x') => ({
  sql: 'INSERT INTO "InstanceSetting" ("name", "value") VALUES (?, ?)',
  params: [name, value],
});
const names = async ({ sql }) =>
  (await sql.query('SELECT "name" FROM "InstanceSetting" ORDER BY "name"', [])).map((row) => row.name);

describeOnBothDatabases('the database', (fresh) => {
  it('keeps nothing of a transaction whose guard fails', async () => {
    const database = await open(await fresh());
    const guard = { sql: 'UPDATE "InstanceSetting" SET "value" = ? WHERE "name" = ?', guarded: true };
    const failing = { ...guard, params: ['y', 'absent'] };
    await expect(database.sql.transact([setting('a'), failing])).rejects.toThrow(ConflictError);
    await expect(database.sql.transact([failing])).rejects.toThrow(ConflictError);
    await database.sql.transact([setting('b'), { ...guard, params: ['y', 'b'] }]);
    expect(await names(database)).toEqual(['b']);
  });

  it('reports a taken key as a conflict on every path', async () => {
    const { sql, unscoped } = await open(await fresh());
    await sql.transact([setting('a')]);
    await expect(sql.transact([setting('a')])).rejects.toThrow(ConflictError);
    await expect(sql.mutate(`${setting('a').sql} RETURNING "name"`, ['a', 'x'])).rejects.toThrow(ConflictError);
    await expect(
      unscoped.write((tables) => tables.instanceSetting.create({ data: { name: 'a', value: 'y' } })),
    ).rejects.toThrow(ConflictError);
  });

  it('keeps writes that were made while another transaction was open and then rolled back', async () => {
    const database = await open(await fresh());
    let others: Promise<unknown> | undefined;
    const doomed = database.unscoped.write(async (tables) => {
      await tables.instanceSetting.create({ data: { name: 'doomed', value: 'x' } });
      others = Promise.all([
        database.sql.transact([setting('plain')]),
        database.unscoped.write((other) => other.instanceSetting.create({ data: { name: 'prisma', value: 'x' } })),
      ]);
      await sleep(20);
      expect(await names(database)).not.toContain('doomed');
      expect(await database.unscoped.read((r) => r.instanceSetting.count({ where: { name: 'doomed' } }))).toBe(0);
      throw new Error('changed my mind');
    });
    await expect(doomed).rejects.toThrow('changed my mind');
    await others;
    expect(await names(database)).toEqual(['plain', 'prisma']);
  });

  it('agrees with itself on times, whichever path wrote them', async () => {
    const env = await fresh();
    if (env.DATABASE_URL) {
      const name = new URL(env.DATABASE_URL).pathname.slice(1);
      await administer(env.DATABASE_URL, `ALTER DATABASE ${name} SET timezone = 'Asia/Tokyo'`);
    }
    const { sql, unscoped } = await open(env);
    const past = new Date('2020-03-04T05:06:07.089Z');
    const start = new Date(Date.now() - 5);
    await sql.transact([
      { sql: 'INSERT INTO "Workspace" ("id", "name", "createdAt") VALUES (?, ?, ?)', params: ['a', '', past] },
      { sql: 'INSERT INTO "Workspace" ("id", "name") VALUES (?, ?)', params: ['b', ''] },
    ]);
    await unscoped.write((tables) => tables.workspace.create({ data: { id: 'c', name: '' } }));
    const end = new Date(Date.now() + 5);

    const between = 'SELECT "id" FROM "Workspace" WHERE "createdAt" BETWEEN ? AND ? ORDER BY "id"';
    expect(await sql.query(between, [start, end])).toEqual([{ id: 'b' }, { id: 'c' }]);
    expect(await sql.query('SELECT MIN("createdAt") AS "at" FROM "Workspace"', [])).toEqual([{ at: past.getTime() }]);
    const older = await unscoped.read((tables) => tables.workspace.findMany({ where: { createdAt: { lt: start } } }));
    expect(older).toMatchObject([{ id: 'a', createdAt: past }]);
  });

  it('gives integers and booleans as numbers, and leaves a quoted question mark alone', async () => {
    const { sql } = await open(await fresh());
    const inserted = await sql.mutate(
      `INSERT INTO "LedgerEntry" VALUES ('l', 'w', 'f', 'r', 'why?', 'p', 'm', ?, 2, ?, ?, ?, NULL, NULL, FALSE, NULL)
       RETURNING "step", "costNanos", "estimated"`,
      [1, 5_000_000_000n, true, new Date()],
    );
    expect(inserted).toEqual([{ step: 'why?', costNanos: 5e9, estimated: 1 }]);
    const totals = await sql.query('SELECT COUNT(*) AS "calls", SUM("costNanos") AS "cost" FROM "LedgerEntry"', []);
    expect(totals).toEqual([{ calls: 1, cost: 5e9 }]);
  });

  it('sorts text by its bytes', async () => {
    const database = await open(await fresh());
    await database.sql.transact(['a', 'B', '_', '1'].map((name) => setting(name)));
    expect(await names(database)).toEqual(['1', 'B', '_', 'a']);
  });
});

describeOnSqlite('the database', (fresh) => {
  it('syncs every commit on both writing connections', async () => {
    const { sql, unscoped } = await open(await fresh());
    const FULL = 2;
    expect(await sql.mutate('PRAGMA synchronous', [])).toEqual([{ synchronous: FULL }]);
    const [{ synchronous }] = await unscoped.write((tables) => tables.$queryRaw`PRAGMA synchronous`);
    expect(Number(synchronous)).toBe(FULL);
    expect(await sql.query('PRAGMA journal_mode', [])).toEqual([{ journal_mode: 'wal' }]);
  });

  it('cannot write where it is meant to read, and reads while another process writes', async () => {
    const env = await fresh();
    const { unscoped } = await open(env);
    const writing = unscoped.read((tables) => tables.instanceSetting.create({ data: { name: 'a', value: 'x' } }));
    await expect(writing).rejects.toThrow('SQLITE_READONLY');
    const other = new Sqlite(`${env.MILLRACE_DATA_DIR}/millrace.db`).exec('BEGIN IMMEDIATE');
    const inOneTransaction = unscoped.read((tables) => tables.$transaction([tables.instanceSetting.count()]));
    expect(await inOneTransaction).toEqual([0]);
    other.close();
  });

  it('holds the write lock from the start of a transaction', async () => {
    const env = await fresh();
    const { unscoped } = await open(env);
    const other = new Sqlite(`${env.MILLRACE_DATA_DIR}/millrace.db`, { timeout: 0 });
    await unscoped.write(async () => expect(() => other.exec('BEGIN IMMEDIATE')).toThrow('locked'));
    other.close();
  });

  it('starts a write at once when none is ahead of it', async () => {
    const database = await open(await fresh());
    const written = database.sql.transact([setting('a')]);
    expect(await names(database)).toEqual(['a']);
    await written;
  });

  it('makes slow commits on another thread, as safely, and goes on meanwhile', async () => {
    const env = await fresh();
    const database = await open(env);
    const { sql } = database;
    const slow = {
      sql: `UPDATE "InstanceSetting" SET "value" = (WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 20000)
        SELECT MAX(i) FROM n)`,
      params: [],
    };
    await sql.transact([setting('a')]);
    const endsThisTurn = (written) => Promise.race([written.then(() => true), nextTurn(false)]);
    while (await endsThisTurn(sql.transact([slow]))) await nextTurn();
    await sql.transact([slow]);

    // On this thread, the commit would wait for a lock that only this thread can give up.
    const other = new Sqlite(`${env.MILLRACE_DATA_DIR}/millrace.db`).exec('BEGIN IMMEDIATE');
    const written = sql.transact([setting('b')]);
    await sleep(20);
    expect(await names(database)).toEqual(['a']);
    other.close();
    await written;

    const guard = { sql: 'DELETE FROM "InstanceSetting" WHERE "name" = ?', params: ['absent'], guarded: true };
    await expect(sql.transact([setting('c'), guard])).rejects.toThrow(ConflictError);
    await expect(sql.transact([setting('c'), setting('a')])).rejects.toThrow(ConflictError);
    const setup = `SELECT 'setup', "synchronous" || "foreign_keys" FROM pragma_synchronous, pragma_foreign_keys`;
    await sql.transact([{ sql: `INSERT INTO "InstanceSetting" ("name", "value") ${setup}`, params: [] }]);
    expect(await sql.query('SELECT "name", "value" FROM "InstanceSetting" WHERE "name" > ?', ['a'])).toEqual([
      { name: 'b', value: 'x' },
      { name: 'setup', value: '21' },
    ]);
  });

  it('keeps its log short, and every row, through a series of large commits with small ones between', async () => {
    const env = await fresh();
    const database = await open(env);
    const large = 'x'.repeat(5e6);
    for (let n = 0; n < 30; n++) {
      await database.sql.transact([setting(`large ${n}`, large)]);
      await database.sql.transact([setting(`small ${n}`)]);
      await nextTurn();
    }
    expect(statSync(`${env.MILLRACE_DATA_DIR}/millrace.db-wal`).size).toBeLessThan(15e6);
    expect(await database.sql.query('SELECT SUM(LENGTH("value")) AS "all" FROM "InstanceSetting"', [])).toEqual([
      { all: 30 * (large.length + 1) },
    ]);
  });

  it('says that it is unavailable when it is full, and goes on afterwards', async () => {
    const database = await open(await fresh());
    const big = 'x'.repeat(1_000_000);
    const unavailable = { code: 'DATABASE_UNAVAILABLE', transient: true };
    await database.sql.mutate('PRAGMA max_page_count = 1', []);
    await expect(database.sql.transact([setting('a', big)])).rejects.toMatchObject(unavailable);
    const full = database.unscoped.write(async (tables) => {
      await tables.$queryRaw`PRAGMA max_page_count = 1`;
      await tables.instanceSetting.create({ data: { name: 'a', value: big } });
    });
    await expect(full).rejects.toMatchObject(unavailable);
    await database.sql.transact([setting('b')]);
    await database.unscoped.write((tables) => tables.instanceSetting.create({ data: { name: 'c', value: 'x' } }));
    expect(await names(database)).toEqual(['b', 'c']);
  });
});

describeOnPostgresql('the database', (fresh) => {
  it('refuses NUL in text as a bad request', async () => {
    const { sql, unscoped } = await open(await fresh());
    for (const attempt of [
      () => sql.transact([setting('a\0')]),
      () => sql.query('SELECT 1 FROM "InstanceSetting" WHERE "name" = ?', ['\0']),
      () => unscoped.write((tables) => tables.instanceSetting.create({ data: { name: 'a', value: '\0' } })),
      () => unscoped.read((tables) => tables.instanceSetting.findUnique({ where: { name: '\0' } })),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: 'INVALID_REQUEST' });
    }
  });

  it('commits both of two transactions that lock each other out', async () => {
    const { sql } = await open(await fresh());
    await sql.transact([setting('a'), setting('b')]);
    const append = (name) => ({
      sql: `UPDATE "InstanceSetting" SET "value" = "value" || 'y' WHERE "name" = ?`,
      params: [name],
    });
    const pause = { sql: 'SELECT pg_sleep(0.2)', params: [] };
    await Promise.all(['ab', 'ba'].map(([first, second]) => sql.transact([append(first), pause, append(second)])));
    expect(await sql.query('SELECT DISTINCT "value" FROM "InstanceSetting"', [])).toEqual([{ value: 'xyy' }]);
  });

  it('is unavailable while the server refuses it, and then recovers', async () => {
    const env = await fresh();
    const database = await open(env);
    const name = new URL(env.DATABASE_URL).pathname.slice(1);
    const server = (sql) => administer(process.env.MILLRACE_TEST_POSTGRES_URL, sql);
    const disconnect = () =>
      server(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '${name}'`);
    const count = (tables) => tables.instanceSetting.count();
    const unavailable = { code: 'DATABASE_UNAVAILABLE' };

    await expect(database.unscoped.write((tables) => disconnect().then(() => count(tables)))).rejects.toMatchObject(
      unavailable,
    );
    await Promise.all([names(database), names(database)]);
    await server(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
    await disconnect();
    await expect(database.sql.transact([setting('a'), setting('b')])).rejects.toMatchObject(unavailable);
    await expect(database.unscoped.read(count)).rejects.toMatchObject(unavailable);
    await expect(database.unscoped.write(count)).rejects.toMatchObject(unavailable);

    await server(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
    await database.sql.transact([setting('c')]);
    expect(await database.unscoped.read(count)).toBe(1);
  });
});
