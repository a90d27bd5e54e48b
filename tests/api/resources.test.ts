import { expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { openPlatform } from '@/lib/platform';
import { createServices } from '@/lib/services';
import { enterCall } from '@/lib/services/usage/ledger';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { refusal, useApp } from './suite';

describeOnBothDatabases("a workspace's resources", (fresh) => {
  const suite = useApp(fresh);
  const services = (id = suite.api.id) => suite.app.server.services.workspace(id);
  const sql = () => suite.app.server.platform.database.sql;

  it('keeps variables as they stood at each revision', async () => {
    const { ok, id } = await suite.app.workspace();
    const { variables } = services(id);
    expect(await variables.current()).toMatchObject({ revision: 0, values: new Map() });
    await ok('PUT', '/variables/TONE', { type: 'text', value: 'warm\u0000' });
    await ok('PUT', '/variables/RULES', { type: 'json', value: { max: [1, null] } });
    await ok('PUT', '/variables/TONE', { type: 'prompt', value: '' });
    await ok('DELETE', '/variables/RULES');

    expect(await variables.current()).toMatchObject({ revision: 4, values: new Map([['TONE', '']]) });
    expect(Object.fromEntries((await variables.at(2)).values)).toEqual({
      TONE: 'warm\u0000',
      RULES: { max: [1, null] },
    });
    expect((await ok('GET', '/variables')).items).toMatchObject([{ name: 'TONE', type: 'prompt', value: '' }]);
  });

  it('loses none of the edits that race', async () => {
    const { ok, id } = await suite.app.workspace();
    await Promise.all(
      Array.from({ length: 10 }, (_, n) => [
        ok('PUT', `/variables/V${n}`, { type: 'json', value: n }),
        ok('PUT', '/credentials/SAME', { type: 'secret', value: `secret-${n}` }),
      ]).flat(),
    );
    expect((await services(id).variables.current()).values.size).toBe(10);
    expect((await ok('GET', '/credentials')).items).toHaveLength(1);
  });

  it('refuses a bad name, a wrong type and an oversized value', async () => {
    const put = (name: string, value: unknown) =>
      suite.api.request('PUT', `/variables/${name}`, { type: 'text', value });
    expect(await put('two words', '')).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'name' }));
    expect(await put('A', 1)).toMatchObject(refusal(400, 'INVALID_REQUEST', { field: 'value' }));
    expect(await put('A', 'x'.repeat(LIMITS.variableBytes))).toMatchObject(refusal(413, 'VALUE_TOO_LARGE'));
  });

  it('trims a secret, stores it sealed and gives it to runs alone', async () => {
    const { vault } = services();
    expect((await vault.reveal(['TOKEN'])).size).toBe(0);
    const answer = await suite.api.ok('PUT', '/credentials/TOKEN', { type: 'secret', value: ' hunter2-secret\n' });
    expect(await vault.reveal(['TOKEN', 'ABSENT'])).toEqual(
      new Map([['TOKEN', { value: 'hunter2-secret', hosts: ['*'] }]]),
    );
    expect((await services(suite.other.id).vault.reveal(['TOKEN'])).size).toBe(0);
    const visible = [
      answer,
      await suite.api.ok('GET', '/credentials'),
      await sql().query('SELECT * FROM "Credential"', []),
    ];
    expect(JSON.stringify(visible)).not.toContain('hunter2');
    await suite.api.ok('DELETE', '/credentials/TOKEN');
    expect((await vault.reveal(['TOKEN'])).size).toBe(0);
  });

  it('cannot open a secret whose row was moved to another workspace', async () => {
    await suite.api.ok('PUT', '/credentials/MOVED', { type: 'secret', value: 'hunter2' });
    const move = 'UPDATE "Credential" SET "workspaceId" = ? WHERE "name" = ?';
    await sql().transact([{ sql: move, params: [suite.other.id, 'MOVED'] }]);
    await expect(services(suite.other.id).vault.reveal(['MOVED'])).rejects.toMatchObject({ code: 'SECRET_UNREADABLE' });
  });

  it('shows a key once, and refuses it as soon as it is revoked', async () => {
    const { id, key } = await suite.api.ok('POST', '/keys', { name: 'Billing' });
    const holder = suite.app.as({ authorization: `Bearer ${key}` });
    expect(await holder.ok('GET', '/me')).toMatchObject({ user: null, workspace: { id: suite.api.id, name: 'Ours' } });
    expect(
      JSON.stringify([await holder.ok('GET', '/keys'), await sql().query('SELECT * FROM "ApiKey"', [])]),
    ).not.toContain(key);
    await suite.api.ok('DELETE', `/keys/${id}`);
    expect(await holder.request('GET', '/me')).toMatchObject(refusal(401, 'UNAUTHORIZED'));
  });

  it('notices what another process changes', async () => {
    const api = await suite.app.workspace();
    const platform = await openPlatform(suite.env);
    onTestFinished(platform.close);
    const elsewhere = createServices(platform).workspace(api.id);
    const [key] = (await api.ok('GET', '/keys')).items;
    await services(api.id).variables.current();

    await elsewhere.variables.put('A', { type: 'text', value: 'a' });
    await elsewhere.keys.revoke(key.id);
    await until(async () => (await services(api.id).variables.current()).values.has('A'), 'the variable');
    await until(async () => (await api.request('GET', '/me')).status === 401, 'the revocation');
  });

  it("adds up this month's ledger, and gives no cost once a price is unknown", async () => {
    const { ok, id } = await suite.app.workspace();
    const payer = { workspaceId: id, workflowId: 'w', runId: 'r', trigger: 'api', source: null } as const;
    const call = { step: 's', provider: 'p', model: 'm', estimated: false, durationMs: 1 };
    const record = (costNanos: number | null, createdAt = new Date()) => {
      const charge = { inputTokens: 10, outputTokens: 5, costNanos };
      const entry = { ...call, callId: crypto.randomUUID(), charge, time: createdAt.getTime() };
      return suite.app.server.platform.database.sql.transact(enterCall(payer, entry));
    };
    const { since, ...empty } = await ok('GET', '/usage');
    expect(empty).toEqual({ runs: 0, totalTokens: 0, costUsd: 0 });
    await record(null, new Date(Date.parse(since) - 1));
    await record(3e9, new Date(since));
    await record(5e8);
    expect(await ok('GET', '/usage')).toMatchObject({ totalTokens: 30, costUsd: 3.5 });
    await record(null);
    expect(await ok('GET', '/usage')).toMatchObject({ totalTokens: 45, costUsd: null });
  });

  it('gives back an uploaded file with its name', async () => {
    const bytes = Buffer.alloc(3_000_000, 'é\r\n--');
    const file = await suite.api.upload('Grüße 日本.png', bytes, 'image/png');
    expect(file).toMatchObject({ name: 'Grüße 日本.png', mediaType: 'image/png', bytes: bytes.length });
    const answer = await suite.api.send('GET', `/files/${file.id}`);
    expect(answer.headers.get('content-disposition')).toMatch(/^inline;.*Gr%C3%BC%C3%9Fe%20%E6%97%A5%E6%9C%AC\.png/);
    expect(bytes.equals(await answer.arrayBuffer().then(Buffer.from))).toBe(true);
    expect(bytes.equals((await services().files.read(file.id)).content)).toBe(true);
  });

  it.each(['text/html', 'image/svg+xml', 'application/pdf'])(
    'never shows a file of type %s as a page',
    async (type) => {
      const { headers } = await suite.api.send('GET', `/files/${(await suite.api.upload('page', '', type)).id}`);
      expect(headers.get('content-disposition')).toMatch(/^attachment/);
      expect(headers.get('x-content-type-options')).toBe('nosniff');
    },
  );
});
