import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { addMember, invite } from '../support/people';
import { saying } from './samples';
import { useApp } from './suite';

describeOnBothDatabases('the audit log', (fresh) => {
  const suite = useApp(fresh);
  const entries = async (api, filter = {}, path = '/audit') =>
    (await api.ok('GET', `${path}?${new URLSearchParams(filter)}`)).items.reverse();
  const csv = async (api, query = '') =>
    Papa.parse(await (await api.send('GET', `/audit/export${query}`)).text(), { header: true, skipEmptyLines: true })
      .data;

  it('says who changed what, by the name that it had, and holds no secret, run or refusal', async () => {
    const api = await suite.app.workspace();
    const admin = await addMember(api, 'admin');
    await admin.ok('PUT', '/credentials/SHOP', { type: 'secret', value: 'private-1' });
    await api.ok('PUT', '/variables/TONE', { type: 'text', value: 'private-2' });
    const id = await admin.publish(saying('private-3'));
    await admin.run(id, { message: 'private-4' });
    await admin.ok('POST', `/workflows/${id}/test-runs?wait=25`, { input: {} });
    const key = await admin.ok('POST', '/keys', { name: 'Till', scopes: ['run'] });
    await admin.ok('DELETE', `/keys/${key.id}`);
    await admin.request('DELETE', '/workflows/unknown');

    const log = await entries(api);
    expect(log).toMatchObject([
      { action: 'PUT /credentials/{name}', target: 'SHOP', actor: admin.email, actorKind: 'person' },
      { action: 'PUT /variables/{name}', target: 'TONE', actor: 'Test key', actorKind: 'key' },
      { action: 'POST /workflows', target: id, targetName: 'Greeting' },
      { action: 'POST /workflows/{id}/publish', target: id },
      { action: 'POST /keys', targetName: 'Till', details: { scopes: ['run'] } },
      { action: 'DELETE /keys/{id}', target: key.id, targetName: 'Till' },
    ]);
    expect(JSON.stringify(log)).not.toMatch(new RegExp(`private-|${key.key}`));
  });

  it("counts a sitting's saves as one, until someone else saves or it is published", async () => {
    const api = await suite.app.workspace();
    const editor = await addMember(api, 'editor');
    const { id } = await api.ok('POST', '/workflows', saying('0'));
    let edits = 0;
    const save = (by) => by.ok('PUT', `/workflows/${id}`, saying(`${++edits}`));
    for (const by of [editor, editor, editor, api, editor, editor]) await save(by);
    await editor.ok('POST', `/workflows/${id}/publish`);
    await save(editor);
    const saves = await entries(api, { action: 'PUT /workflows/{id}' });
    expect(saves.map(({ actor }) => actor)).toEqual([editor.email, 'Test key', editor.email, editor.email]);
  });

  it('records joining and signing in, in the workspaces of that person alone', async () => {
    const api = await suite.app.workspace();
    const account = { email: 'joiner@example.com', password: 'long enough' };
    await suite.app.as().ok('POST', '/join/sign-up', { ...account, name: 'Joiner', ...(await invite(api, 'viewer')) });
    for (const password of ['a guess', account.password])
      await suite.app.server.services.accounts.verify({ ...account, password }, '203.0.113.7');
    expect(await entries(api, { actor: account.email })).toMatchObject([
      { action: 'join', details: { role: 'viewer', invitedBy: 'Test key' } },
      { action: 'sign-up' },
      { action: 'sign-in-failed', details: { from: '203.0.113.7' } },
      { action: 'sign-in', details: { with: 'password' } },
    ]);
    expect(await entries(suite.other)).toEqual([]);
  });

  it("keeps the operator's changes in the instance's log, and in that of a workspace they concern", async () => {
    const api = await suite.app.workspace('Bakery');
    const operator = await addMember(suite.api, 'viewer', { isOperator: true });
    await operator.ok('PUT', '/instance', { signUpOpen: false });
    await operator.ok('PUT', `/console/workspaces/${api.id}/cap`, { usd: 10 });
    const capped = { actorKind: 'operator', target: api.id, targetName: 'Bakery' };
    expect(await entries(operator, { actor: operator.email }, '/instance/audit')).toMatchObject([
      { action: 'PUT /instance', details: { signUpOpen: false } },
      capped,
    ]);
    expect(await entries(api)).toMatchObject([capped]);
  });

  it('has an entry on disk before its change, which shows as unconfirmed if no outcome follows', async () => {
    const api = await suite.app.workspace();
    const { audit } = suite.app.server.services;
    const { sql } = suite.app.server.platform.database;
    const deed = { actorKind: 'key', actor: 'Till', action: 'change', summary: 'Change' };
    const stored = () => sql.query('SELECT "action" FROM "AuditEvent" WHERE "workspaceId" = ?', [api.id]);
    const crashing = audit.during({ logs: [api.id], deed }, async () => {
      throw new Error(JSON.stringify(await stored()));
    });
    await expect(crashing).rejects.toThrow('[{"action":"change"}]');
    await api.request('DELETE', '/keys/unknown');
    expect(await entries(api)).toEqual([]);

    await sql.transact([
      { sql: 'UPDATE "AuditEvent" SET "at" = ? WHERE "workspaceId" = ?', params: [new Date(0), api.id] },
    ]);
    expect(await entries(api)).toMatchObject([{ ...deed, unconfirmed: true }]);
  });

  it('filters by time, and exports every page with names that stay text', async () => {
    const api = await suite.app.workspace();
    await api.ok('POST', '/keys', { name: '=1+1, "two"\nlines' });
    const [{ at }] = await entries(api);
    expect([await entries(api, { to: at }), await entries(api, { from: at })]).toMatchObject([[], [{ at }]]);

    const deed = { actorKind: 'key', actor: 'Bulk', action: 'bulk', summary: 'Bulk' };
    await suite.app.server.services.audit.record(Array(2001).fill(api.id), deed);
    const rows = await csv(api);
    expect(new Set(rows.map(({ id }) => id)).size).toBe(2003);
    expect([rows[0].action, rows.at(-1).targetName]).toEqual(['GET /audit/export', `'=1+1, "two"\nlines`]);
    expect(await csv(api, '?actor=nobody')).toEqual([]);
    expect((await api.ok('GET', '/audit/choices')).actors).toEqual(['Bulk', 'Test key']);
  });
});
