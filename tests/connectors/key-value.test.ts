import { expect, it } from 'vitest';
import { Secrets } from '@/lib/platform/secrets';
import { describeOnBothDatabases } from '../support/database';
import { line, node } from '../support/flows';
import { failing, useConnectors } from './suite';

describeOnBothDatabases('the key-value store', (fresh) => {
  const { suite, run } = useConnectors(fresh);
  const call = async (operation, key, more?) => (await run('key-value', { operation, key, ...more })).output;

  it('keeps values between runs, within the workspace', async () => {
    expect(await call('get', 'a', { fallback: 'none' })).toEqual({ value: 'none', existed: false });
    await call('set', 'a', { value: { list: [1, null] } });
    expect(await call('add', 'a', { value: 2 })).toEqual({ value: { list: [1, null] }, existed: true });
    expect((await suite.other.runOnce(line([node('it', 'key-value', { key: 'a' })]))).output.existed).toBe(false);
    expect(await run('key-value', { operation: 'increment', key: 'a' })).toMatchObject(
      failing('INVALID_PARAMETER', /not a number/),
    );
    expect((await call('delete', 'a')).existed).toBe(true);
    expect(await call('get', 'a')).toEqual({ value: null, existed: false });
  });

  it('loses no count, and lets one of many runs be the first', async () => {
    const id = await suite.api.publish(
      line([
        node('count', 'key-value', { operation: 'increment', key: 'n' }),
        node('first', 'key-value', { operation: 'add', key: 'seen' }),
      ]),
    );
    const runs = await Promise.all(Array.from({ length: 40 }, () => suite.api.run(id)));
    expect(runs.filter(({ output }) => !output.existed)).toHaveLength(1);
    expect((await call('get', 'n')).value).toBe(40);
  });

  it("gives a step that is attempted again its first attempt's result", async () => {
    const { storedValues } = suite.app.server.services.workspace(suite.api.id);
    const attempt = () =>
      storedValues.usedBy({ idempotencyKey: 'step' }, 'run', new Secrets()).change('once', (current) => {
        const value = (current?.value ?? 0) + 1;
        return { entry: { value, expiresAt: null }, result: value };
      });
    expect([await attempt(), await attempt(), (await call('get', 'once')).value]).toEqual([1, 1, 1]);
  });

  it('forgets a value whose time has passed', async () => {
    await call('set', 'brief', { keepSeconds: 100 });
    const expire = 'UPDATE "StoredValue" SET "expiresAt" = ? WHERE "expiresAt" IS NOT NULL';
    await suite.app.server.platform.database.sql.transact([{ sql: expire, params: [new Date(1)] }]);
    expect((await suite.api.ok('GET', '/stored-values?prefix=brief')).items).toEqual([]);
    expect(await call('add', 'brief', { value: 2 })).toEqual({ value: 2, existed: false });
  });

  it('lists by prefix a page at a time, and refuses what it cannot keep', async () => {
    for (const key of ['50%/a', '50%/b', '500/c']) await suite.api.ok('PUT', '/stored-values', { key, value: key });
    const first = await suite.api.ok('GET', '/stored-values?prefix=50%25&limit=1');
    const second = await suite.api.ok('GET', `/stored-values?prefix=50%25&before=${encodeURIComponent(first.next)}`);
    expect([first.items, second.items, second.next]).toMatchObject([[{ key: '50%/a' }], [{ key: '50%/b' }], null]);
    expect((await suite.other.request('DELETE', '/stored-values?key=500/c')).status).toBe(404);
    expect((await suite.api.request('PUT', '/stored-values', { key: 'big', value: 'x'.repeat(300_000) })).status).toBe(
      413,
    );
    expect(await run('key-value', { key: 'k'.repeat(501) })).toMatchObject(
      failing('INVALID_PARAMETER', /500 characters/),
    );
  });
});
