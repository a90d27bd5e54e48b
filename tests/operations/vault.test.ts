import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openPlatform } from '@/lib/platform';
import { newToken } from '@/lib/platform/crypto';
import { createServices } from '@/lib/services';
import { createMemory } from '@/lib/services/memory';
import { createInstanceSecrets } from '@/lib/services/operator/secrets';
import { describeOnBothDatabases } from '../support/database';
import { cli, filesUnder, refusal } from './processes';

const ROTATE = ['vault', 'rotate'];

/** What a server holds. Each read has empty caches, and the key that this server last knew. */
async function server(env) {
  const platform = await openPlatform(env);
  onTestFinished(platform.close);
  const vault = () => createServices(platform).workspace('ws').vault;
  return {
    sql: platform.database.sql,
    addOwnSecret: () => createInstanceSecrets(platform, createMemory(), 'mail').put('server', {}),
    put: (name, value) => vault().put(name, { type: 'secret', value }),
    read: async (name) => (await vault().reveal([name])).get(name)?.value,
  };
}

describeOnBothDatabases('rotating the vault key', (fresh) => {
  const pathsOf = (env) => ['vault.key', 'vault.key.next'].map((name) => join(env.MILLRACE_DATA_DIR, name));

  test('replaces the key file under a server that is storing credentials, and loses none', async () => {
    const env = await fresh();
    const [writer, reader] = [await server(env), await server(env)];
    const oldKey = readFileSync(pathsOf(env)[0], 'utf8');
    let stored = 0;
    let isRotating = true;
    const rotation = cli(env, ROTATE).finally(() => (isRotating = false));
    while (isRotating) {
      await writer.put(`C${stored}`, `secret ${stored++}`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    await rotation;

    for (const each of [reader, await server(env)]) {
      for (let index = 0; index < stored; index++) expect(await each.read(`C${index}`)).toBe(`secret ${index}`);
    }
    await expect(server({ ...env, MILLRACE_VAULT_KEY: oldKey })).rejects.toMatchObject({ code: 'VAULT_KEY_MISMATCH' });
  });

  test.each(['before', 'after'])('survives a crash %s its commit, and is finished by a second try', async (when) => {
    const env = await fresh();
    await (await server(env)).put('A', 'secret');
    const [current, next] = pathsOf(env);
    const oldKey = readFileSync(current);
    if (when === 'before') writeFileSync(next, newToken());
    else {
      await cli(env, ROTATE);
      renameSync(current, next);
      writeFileSync(current, oldKey);
    }
    const newKey = readFileSync(next, 'utf8');
    expect(await (await server(env)).read('A')).toBe('secret');

    await cli(env, ROTATE);
    expect(readFileSync(current, 'utf8')).toBe(newKey);
    expect(filesUnder(env.MILLRACE_DATA_DIR)).not.toContain('vault.key.next');
    expect(await (await server({ ...env, MILLRACE_VAULT_KEY: newKey })).read('A')).toBe('secret');
  });

  test('from the environment, is followed by servers that have the next key, and stops one that has not', async () => {
    const env = { ...(await fresh()), MILLRACE_VAULT_KEY: newToken() };
    const both = { ...env, MILLRACE_NEXT_VAULT_KEY: newToken() };
    const [ready, forgotten] = [await server(both), await server(env)];
    await ready.put('A', 'first');
    expect(await refusal(env, ROTATE)).toContain('Set MILLRACE_NEXT_VAULT_KEY');
    expect(await cli(both, ROTATE)).toContain('protects 1 credential.');

    await ready.put('B', 'second');
    await expect(forgotten.put('A', 'under the old key')).rejects.toThrow('this server lacks the new one');
    await expect(forgotten.read('A')).rejects.toThrow('this server lacks the new one');
    const restarted = await server({ ...env, MILLRACE_VAULT_KEY: both.MILLRACE_NEXT_VAULT_KEY });
    expect([await restarted.read('A'), await restarted.read('B')]).toEqual(['first', 'second']);
    expect(filesUnder(env.MILLRACE_DATA_DIR).filter((name) => name.startsWith('vault.key'))).toEqual([]);
  });

  test("does not count the instance's own secrets as credentials", async () => {
    const env = await fresh();
    await (await server(env)).addOwnSecret();
    expect(await cli(env, ROTATE)).toContain('protects 0 credentials.');
  });

  test('names a damaged credential, and changes nothing', async () => {
    const env = await fresh();
    const { put, sql } = await server(env);
    for (const name of ['A', 'B']) await put(name, 'secret');
    await sql.transact([{ sql: `UPDATE "Credential" SET "ciphertext" = 'v1.x' WHERE "name" = 'B'`, params: [] }]);
    expect(await refusal(env, ROTATE)).toContain('The credential B of workspace ws is damaged');
    const oldKey = readFileSync(pathsOf(env)[0], 'utf8');
    expect(await (await server({ ...env, MILLRACE_VAULT_KEY: oldKey })).read('A')).toBe('secret');
  });
});
