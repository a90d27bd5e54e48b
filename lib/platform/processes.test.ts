import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { bundle } from '@/scripts/stages/bundle.mjs';
import { administer, describeOnBothDatabases, describeOnPostgresql } from '@/tests/support/database';
import { openPlatform } from '.';
import { lockInstance } from './lock';

// The platform as it ships: bundled, and in processes of its own.
const NAME = `platform-${process.pid}`;
beforeAll(() => bundle({ [`${NAME}/index`]: 'lib/platform/index.ts', [`${NAME}/lock`]: 'lib/platform/lock.ts' }));
afterAll(() => rmSync(`dist/${NAME}`, { recursive: true }));

const program = (body) => [
  '--input-type=module',
  '--eval',
  `import { openPlatform } from './dist/${NAME}/index.js';
   import { lockInstance } from './dist/${NAME}/lock.js';
   const { settings, database, close } = await openPlatform(process.env);
   ${body}`,
];

async function lock(env, ousted) {
  const platform = await openPlatform(env);
  onTestFinished(platform.close);
  const held = await lockInstance(platform.settings, platform.database, ousted);
  onTestFinished(held.release);
  return held;
}

describeOnBothDatabases('several processes', (fresh) => {
  it('start on an empty installation and write side by side', async () => {
    const env = await fresh();
    const writer = program(`
      for (let i = 0; i < 20; i++) {
        await database.unscoped.write(async ({ workspace }) => {
          await workspace.count();
          await workspace.create({ data: { id: crypto.randomUUID(), name: '' } });
        });
        const sql = 'INSERT INTO "Workspace" ("id", "name") VALUES (?, ?)';
        await database.sql.transact([{ sql, params: [crypto.randomUUID(), ''] }]);
      }
      await close();`);
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, writer, { env })));

    const { database, close } = await openPlatform(env);
    onTestFinished(close);
    expect(await database.unscoped.read(({ workspace }) => workspace.count())).toBe(120);
  });

  it('cannot both be the server, until the first is killed', async () => {
    const env = await fresh();
    const holder = program(
      `await lockInstance(settings, database); gc(); console.log('locked'); process.stdin.resume();`,
    );
    const server = spawn(process.execPath, ['--expose-gc', ...holder], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(() => void server.kill('SIGKILL'));
    await once(server.stdout, 'data');

    await expect(lock(env)).rejects.toThrow(
      `Another Millrace server is using the data folder ${env.MILLRACE_DATA_DIR}`,
    );
    server.kill('SIGKILL');
    await once(server, 'exit');
    await (await lock(env)).release();
    await expect(lock(env)).resolves.toBeDefined();
  });
});

describeOnPostgresql('two data folders', (fresh) => {
  const holders = `SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
  const dropHolders = `SELECT pg_terminate_backend(pid, 5000) FROM (${holders}) AS holders`;

  it('that both came to serve one database while a connection was lost are down to one again', async () => {
    const env = { ...(await fresh()), MILLRACE_VAULT_KEY: 'k'.repeat(32) };
    const [first, second] = [vi.fn(), vi.fn()];
    await lock(env, first);
    const elsewhere = await openPlatform({ ...env, MILLRACE_DATA_DIR: `${env.MILLRACE_DATA_DIR}-2` });
    onTestFinished(elsewhere.close);
    await administer(env.DATABASE_URL, dropHolders);
    onTestFinished((await lockInstance(elsewhere.settings, elsewhere.database, second)).release);
    await vi.waitFor(() => expect(first).toHaveBeenCalled(), 15_000);
    expect(second).not.toHaveBeenCalled();
  });

  it('cannot serve one database, even after it has dropped its connections', async () => {
    const env = { ...(await fresh()), MILLRACE_VAULT_KEY: 'k'.repeat(32) };
    await lock(env);
    await administer(env.DATABASE_URL, dropHolders);
    await vi.waitFor(async () => expect(await administer(env.DATABASE_URL, holders)).toHaveLength(1), 15_000);

    const elsewhere = { ...env, MILLRACE_DATA_DIR: `${env.MILLRACE_DATA_DIR}-2` };
    await expect(lock(elsewhere)).rejects.toThrow('Another Millrace server is using this PostgreSQL database');
  });
});
