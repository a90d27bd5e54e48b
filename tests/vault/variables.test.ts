import { expect, it } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, line, node, set } from '../support/flows';
import { outputOf } from '../support/scenario';

const put = (api, name, value, more = {}) =>
  api.request('PUT', `/variables/${name}`, { type: 'prompt', value, ...more });

describeOnBothDatabases('a variable', (fresh) => {
  const suite = useApp(fresh);
  const write = (sql, ...params) => suite.app.server.platform.database.sql.transact([{ sql, params }]);
  const weigh = (api, bytes) =>
    write(
      'UPDATE "VariableRevision" SET "bytes" = ?, "createdAt" = ? WHERE "workspaceId" = ?',
      bytes,
      new Date(1000),
      api.id,
    );

  it('keeps a history of who changed it, and refuses an edit that another has overtaken', async () => {
    const api = await suite.app.workspace();
    await put(api, 'TONE', 'warm', { basedOn: 0 });
    expect(await put(api, 'TONE', 'mine', { basedOn: 0 })).toMatchObject(refusal(409, 'NAME_TAKEN'));
    expect((await put(api, 'TONE', 'warm')).body.revision).toBe(1);
    const racing = await Promise.all(['cold', 'dry'].map((value) => put(api, 'TONE', value, { basedOn: 1 })));
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
    await api.ok('DELETE', '/variables/TONE');

    const first = await api.ok('GET', '/variables/TONE/revisions?limit=2');
    expect(first.items).toMatchObject([{ revision: 3, deleted: true, updatedBy: 'Test key' }, { revision: 2 }]);
    const rest = await api.ok('GET', `/variables/TONE/revisions?before=${first.next}`);
    expect(rest).toMatchObject({ items: [{ revision: 1, deleted: false }], next: null });
    expect((await api.ok('GET', '/variables/TONE?revision=1')).value).toBe('warm');
    expect(await api.request('GET', '/variables/TONE')).toMatchObject(refusal(404, 'NOT_FOUND'));
  });

  it('reaches the next run, while a run says which revision it read', async () => {
    const api = await suite.app.workspace();
    for (const name of ['TONE', 'UNUSED', 'INNER']) await put(api, name, 'warm');
    const workflow = await api.publish(line([set('a', '${variable.INNER}')]));
    const id = await api.publish(line([node('call', 'call-workflow', { workflow }), set('a', '${variable.TONE}')]));
    const before = await api.run(id);
    await put(api, 'TONE', 'cold');
    expect([outputOf(before), outputOf(await api.run(id))]).toEqual(['warm', 'cold']);
    expect(await api.ok('GET', `/runs/${before.id}/variables`)).toEqual({
      revision: 3,
      items: [
        { name: 'INNER', revision: 3, changedSince: false },
        { name: 'TONE', revision: 1, changedSince: true },
      ],
    });
    const { items } = await api.ok('GET', '/variables?uses=true');
    expect(items.map(({ uses }) => uses.map((use) => use.id))).toEqual([[workflow], [id], []]);
  });

  it("is refused past the workspace's total, and can still be deleted", async () => {
    const api = await suite.app.workspace();
    await put(api, 'LARGE', 'a');
    await weigh(api, LIMITS.variablesBytes);
    expect(await put(api, 'MORE', 'a')).toMatchObject(refusal(409, 'LIMIT_EXCEEDED'));
    await api.ok('DELETE', '/variables/LARGE');
    expect((await put(api, 'MORE', 'a')).body.revision).toBe(3);
  });

  it('loses its oldest revisions when the history is full, but none that a waiting run reads', async () => {
    const api = await suite.app.workspace();
    await put(api, 'TONE', 'first');
    const run = await api.runOnce(flow([ask('wait'), set('a', '${variable.TONE}')], 'begin>wait wait.approved>a'));
    await put(api, 'TONE', 'second');
    await weigh(api, LIMITS.variableHistoryBytes / 2);
    await write('UPDATE "Run" SET "createdAt" = ? WHERE "id" = ?', new Date(1000), run.id);
    expect(await put(api, 'TONE', 'third')).toMatchObject(refusal(409, 'LIMIT_EXCEEDED'));
    expect(outputOf(await api.decide(run, 'approve'))).toBe('first');
    await put(api, 'TONE', 'third');
    expect((await api.ok('GET', '/variables/TONE/revisions')).items.map(({ revision }) => revision)).toEqual([3, 2]);
  });
});
