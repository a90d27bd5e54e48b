import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { ask, get, line, set } from '../support/flows';
import { scenario, service } from '../support/scenario';
import { cli, filesUnder, reopen } from './processes';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

describeOnBothDatabases('retention', (fresh) => {
  async function aging() {
    const { app, api, env } = await scenario(fresh);
    const { sql } = app.server.platform.database;
    const execute = (text, ...params) => sql.transact([{ sql: text, params }]);
    return {
      app,
      api,
      env,
      execute,
      column: async (table, name) =>
        (await sql.query(`SELECT DISTINCT "${name}" FROM "${table}"`, [])).map((row) => row[name]).sort(),
      /** Makes all that exists 31 days old. */
      async age() {
        for (const table of ['Run', 'File']) await execute(`UPDATE "${table}" SET "createdAt" = ?`, daysAgo(31));
        await execute('UPDATE "Run" SET "endedAt" = ? WHERE "endedAt" IS NOT NULL', daysAgo(31));
      },
    };
  }

  test('removes only runs that ended long ago, never the ledger, also from several processes at once', async () => {
    const { api, env, execute, column, age } = await aging();
    const [quick, asking] = [await api.publish(line([set('a', {})])), await api.publish(line([ask('ok')]))];
    const keyed = () => api.run(quick, {}, { 'idempotency-key': 'once' });
    const old = await keyed();
    const [waiting, endsLate] = [await api.run(asking), await api.run(asking)];
    await api.decide(await api.run(asking), 'approve');
    for (let round = 0; round < 10; round++) await Promise.all(Array.from({ length: 50 }, () => api.run(quick)));
    await execute(
      `INSERT INTO "LedgerEntry" ("id", "workspaceId", "runId", "step", "provider", "model", "inputTokens",
        "outputTokens", "estimated", "createdAt") VALUES ('call', ?, ?, '', '', '', 1, 1, FALSE, ?)`,
      ...[api.id, old.id, daysAgo(31)],
    );
    // As a crash in an earlier pass leaves it.
    await execute(`INSERT INTO "JournalSegment" VALUES ('run_0', 0, ?, '')`, api.id);
    await age();
    await api.decide(endsLate, 'approve');
    const recent = await api.run(quick);

    expect(await cli(env, ['prune'])).toContain('Removed 0 runs and 0 files');
    await Promise.all([1, 2, 3].map(() => cli({ ...env, MILLRACE_KEEP_RUNS_DAYS: '30' }, ['prune'])));
    const kept = [waiting.id, endsLate.id, recent.id];
    expect([await column('Run', 'id'), await column('JournalSegment', 'runId')]).toEqual([kept, kept]);
    expect(await column('Approval', 'runId')).toEqual([waiting.id, endsLate.id]);
    expect(await column('LedgerEntry', 'runId')).toEqual([old.id]);
    expect((await keyed()).id).not.toBe(old.id);
    expect((await api.decide(waiting, 'approve')).status).toBe('succeeded');
  });

  test('removes only old files that nothing needs', async () => {
    const { api, env, column, age } = await aging();
    const upload = async () => (await api.upload('a.txt', 'text')).id;
    const needed = [];
    const need = async () => needed.at(needed.push(await upload()) - 1);
    const echo = await api.publish(line([set('a', {})]));
    await upload();
    await api.run(echo, { file: await upload() });
    await api.runOnce(line([ask('ok')]), { file: await need() });
    await api.runOnce(line([get('a', await service(() => ({ status: 404 })))]), { file: await need() });
    await api.ok('POST', '/workflows', line([set('a', { file: await need() })]));
    await api.ok('PUT', '/variables/TEMPLATE', { type: 'text', value: `See ${await need()}.` });
    const usedLately = await need();
    await age();
    await api.run(echo, { file: usedLately });
    await need();

    await cli({ ...env, MILLRACE_KEEP_RUNS_DAYS: '40' }, ['prune']);
    expect(await column('File', 'id')).toHaveLength(needed.length + 2);
    await Promise.all([1, 2].map(() => cli({ ...env, MILLRACE_KEEP_FILES_DAYS: '30' }, ['prune'])));
    expect(await column('File', 'id')).toEqual(needed);
    expect(filesUnder(join(env.MILLRACE_DATA_DIR, 'files')).sort()).toEqual(needed);
  });

  test('a server removes expired replies with no setting, and old runs with one', async () => {
    const { app, api, env, execute, age } = await aging();
    await api.runOnce(line([set('a', {})]));
    await age();
    for (const days of [1, -1]) {
      await execute(`INSERT INTO "CachedReply" VALUES (?, ?, '', ?)`, api.id, `${days}`, daysAgo(days));
    }
    await app.restart();
    const rows = ({ server }, table) => server.platform.database.sql.query(`SELECT * FROM "${table}"`, []);
    await until(async () => (await rows(app, 'CachedReply')).length < 2, 'the pass');
    expect([await rows(app, 'CachedReply'), await rows(app, 'Run')]).toMatchObject([[{ key: '-1' }], [{}]]);

    await app.stop();
    const keeping = await reopen({ ...env, MILLRACE_KEEP_RUNS_DAYS: '30' }, api);
    await until(async () => (await rows(keeping.app, 'Run')).length === 0, 'the pass');
  });
});
