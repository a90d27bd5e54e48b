import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { schemaTables } from '@/lib/operations/tables';
import { administer, describeOnPostgresql } from '../support/database';
import { ask, flow, node } from '../support/flows';
import { outputOf, scenario, service } from '../support/scenario';
import { beside, cli, download, filesUnder, launch, refusal, reopen } from './processes';
import { describeWithBucket } from './seaweedfs';

const MOVE = ['move', 'database'];

describeOnPostgresql('moving an instance', (fresh) => {
  async function embedded(settings) {
    const onPostgresql = { ...(await fresh()), TZ: 'Asia/Tokyo', ...settings };
    const source = await scenario(async () => ({ ...onPostgresql, DATABASE_URL: '' }));
    const { sql } = source.app.server.platform.database;
    return { ...source, onPostgresql, execute: (text, ...params) => sql.transact([{ sql: text, params }]) };
  }

  async function waitingRun(api) {
    const target = await service();
    await api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: 'hunter2hunter2' });
    const pay = node('pay', 'http', { method: 'POST', url: target.url, headers: { token: '${credential.TOKEN}' } });
    const run = await api.runOnce(flow([ask('ok', { timeoutSeconds: 3600 }), pay], 'begin>ok ok.approved>pay'));
    return { run, target };
  }

  async function everyRow({ server }) {
    const read = ({ name }) => server.platform.database.sql.query(`SELECT * FROM "${name}"`, []);
    const tables = await Promise.all(schemaTables().map(read));
    return tables.map((rows) => rows.map((row) => JSON.stringify(Object.entries(row).sort())).sort());
  }

  test('every row arrives as it was, a waiting run goes on, and SQLite is not used again', async () => {
    const { app, api, env, onPostgresql } = await embedded();
    const { run, target } = await waitingRun(api);
    const file = await api.upload('a.txt', 'text');
    const rows = await everyRow(app);
    expect(await refusal(onPostgresql, MOVE)).toContain('Stop it');
    await app.stop();

    expect(await cli(onPostgresql, MOVE)).toContain('Run: 1 row\n');
    expect(await refusal(onPostgresql, MOVE)).toContain('overwrites nothing');
    expect((await launch('server', { ...env, PORT: '0' }).ended).stderr).toContain('has moved to PostgreSQL');
    const moved = await reopen(onPostgresql, api);
    expect(await everyRow(moved.app)).toEqual(rows);
    outputOf(await moved.api.decide(run, 'approve'));
    expect(target.calls.map(({ headers }) => headers.token)).toEqual(['hunter2hunter2']);
    expect(String(await download(moved.api, file))).toBe('text');

    const again = { ...onPostgresql, DATABASE_URL: (await fresh()).DATABASE_URL };
    await moved.app.stop();
    await cli(again, MOVE);
    const movedTwice = await reopen(again, api);
    expect([(await movedTwice.api.decide(run, 'approve')).status, target.calls.length]).toEqual(['waiting', 1]);
  });

  test('runs in a PostgreSQL database that was brought back can be made to ask before they write', async () => {
    const { app, api, env } = await scenario(fresh);
    const { run, target } = await waitingRun(api);
    await app.stop();
    expect(await cli(env, ['doubt-runs'])).toContain('1 unfinished or failed run will ask');
    await app.restart();
    await api.decide(run, 'approve');
    expect([await api.approvals(run), target.calls]).toMatchObject([[{ kind: 'outcome-unknown' }], []]);
  });

  test('a table added later moves too, and a failed move changes neither side', async () => {
    const { app, api, onPostgresql, execute } = await embedded();
    const bytes = randomBytes(3_000_000);
    await execute(`CREATE TABLE "Added" ("id" INTEGER PRIMARY KEY, "owner" TEXT REFERENCES "Workspace", "bytes" BLOB,
      "big" BIGINT, "score" REAL, "on" BOOLEAN, "text" TEXT, "at" DATETIME)`);
    await execute(
      `INSERT INTO "Added" VALUES (1, ?, ?, ?, 0.1, TRUE, ?, '2024-02-29 23:00:00')`,
      api.id,
      bytes,
      2n ** 62n + 1n,
      'a\0b',
    );
    await execute(`WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
      INSERT INTO "Added" ("id") SELECT i FROM n`);
    await app.stop();
    const ask = (sql) => administer(onPostgresql.DATABASE_URL, sql);
    await cli(onPostgresql, ['workspace', 'list']);
    await ask(`CREATE TABLE "Added" ("id" SERIAL PRIMARY KEY CONSTRAINT "few" CHECK ("id" < 15000), "owner" TEXT REFERENCES "Workspace",
      "bytes" BYTEA, "big" BIGINT, "score" DOUBLE PRECISION, "on" BOOLEAN, "text" TEXT, "at" TIMESTAMP(3))`);

    expect(await refusal(onPostgresql, MOVE)).toContain('The table Added could not be copied');
    expect(await ask('SELECT 1 FROM "Workspace"')).toEqual([]);
    await app.restart();
    await app.stop();

    await ask('ALTER TABLE "Added" DROP CONSTRAINT "few"');
    expect(await cli(onPostgresql, MOVE)).toContain('Added: 20,000 rows; NUL became U+FFFD in 1 value');
    const [first] = await ask('SELECT *, "at"::text FROM "Added" WHERE "id" = 1');
    expect(first).toMatchObject({
      big: `${2n ** 62n + 1n}`,
      score: 0.1,
      on: true,
      text: 'a\uFFFDb',
      at: '2024-02-29 23:00:00',
    });
    expect(first.bytes.equals(bytes)).toBe(true);
    expect(await ask('INSERT INTO "Added" DEFAULT VALUES RETURNING "id"')).toEqual([{ id: 20_001 }]);
  });

  describeWithBucket('files', (freshBucket) => {
    const bytes = randomBytes(200_000);

    test('go to the bucket with the database', async () => {
      const { app, api, onPostgresql } = await embedded();
      const file = await api.upload('a.bin', bytes);
      await app.stop();
      const env = { ...onPostgresql, ...freshBucket() };
      expect(await cli(env, MOVE)).toContain('Copied to the bucket: 1 file.');
      rmSync(join(env.MILLRACE_DATA_DIR, 'files'), { recursive: true });
      expect((await download((await reopen(env, api)).api, file)).equals(bytes)).toBe(true);
    });

    test('must be moved before a server uses the bucket, and are backed up from it and restored to another', async () => {
      const { app, api, env } = await embedded();
      const file = await api.upload('a.bin', bytes);
      await app.stop();
      const withBucket = { ...env, ...freshBucket() };
      await expect(reopen(withBucket, api)).rejects.toMatchObject({ code: 'FILES_NOT_MOVED' });
      await cli(withBucket, ['move', 'files']);
      const later = await (await reopen(withBucket, api)).api.upload('b.txt', 'only in the bucket');

      const archive = beside(env, 'backup.tar.gz');
      await cli(withBucket, ['backup', archive], 'a long passphrase');
      const elsewhere = { ...(await fresh()), DATABASE_URL: '', ...freshBucket() };
      await cli(elsewhere, ['restore', archive], 'a long passphrase');
      expect(filesUnder(elsewhere.MILLRACE_DATA_DIR)).not.toContain(file.id);
      const copy = await reopen(elsewhere, api);
      expect((await download(copy.api, file)).equals(bytes)).toBe(true);
      expect(String(await download(copy.api, later))).toBe('only in the bucket');
    });
  });
});
