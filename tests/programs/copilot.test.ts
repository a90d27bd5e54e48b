import { expect, test } from 'vitest';
import { scriptedModel } from '../support/agent';
import { describeOnBothDatabases } from '../support/database';
import { line, node, post } from '../support/flows';
import { addMember } from '../support/people';
import { outputOf, scenario, service } from '../support/scenario';

const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };
const RENAME = ['edit_workflow', { name: 'Renamed' }];

/** The default model makes the calls that a message lists as JSON, one at a time, and replies with the last result. */
async function withCopilot(fresh, file) {
  const { app, api } = await scenario(fresh);
  const model = await scriptedModel(({ messages }) => {
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
    const call = JSON.parse(turn[0].content)[turn.filter(({ role }) => role === 'tool').length];
    return call ? { calls: [call] } : { say: turn.at(-1).content };
  });
  const editor = await addMember(api, 'editor');
  const { id } = await api.ok('POST', '/workflows', file);
  const path = `/workflows/${id}/copilot`;
  const body = (calls) => ({ message: JSON.stringify(calls), conversation: 'one' });
  expect((await editor.request('POST', path, body([]))).body.error.code).toBe('NO_DEFAULT_MODEL');
  await api.ok('PUT', '/workspace/default-model', { model: { ...model.config, price } });
  return {
    app,
    api,
    editor,
    model,
    id,
    refusalOf: async (caller) => (await caller.request('POST', path, body([]))).status,
    ask: async (...calls) => api.settled(await editor.ok('POST', path, body(calls))),
    draft: (of = id) => api.ok('GET', `/workflows/${of}`),
  };
}

describeOnBothDatabases('Copilot', (fresh) => {
  test("edits only the open draft, in a metered run under the member's name, and leaves no key", async () => {
    const { api, editor, model, id, ask, draft, refusalOf } = await withCopilot(fresh, line([]));
    const other = await api.ok('POST', '/workflows', line([]));
    const run = await ask(['edit_workflow', { name: 'Renamed', workflowId: other.id }]);
    expect(JSON.parse(outputOf(run).reply)).toMatchObject({ id, problems: [] });
    expect(run).toMatchObject({ trigger: 'copilot', usage: { totalTokens: 30, costUsd: 0.00004 } });
    expect([(await draft()).file.name, (await draft(other.id)).file.name]).toEqual(['Renamed', 'Flow']);
    expect((await api.ok('GET', '/audit')).items[0]).toMatchObject({
      actor: `${editor.email} through Copilot`,
      target: id,
    });
    expect((await api.ok('GET', '/keys')).items).toHaveLength(1);

    await ask();
    expect(model.requests.at(-1).messages.filter(({ role }) => role === 'user')).toHaveLength(2);
    expect([await refusalOf(api), await refusalOf(await addMember(api, 'viewer'))]).toEqual([403, 403]);

    // Whoever could start its workflow, or use its nodes, could name any member.
    expect((await api.request('POST', `/workflows/${run.workflowId}/runs`, {})).status).toBe(404);
    expect((await api.request('POST', `/runs/${run.id}/reruns`, { from: 'copilot' })).status).toBe(404);
    const forged = line([node('act', 'studio-action', { tool: 'publish_workflow', member: editor.id })]);
    expect((await api.ok('POST', '/checks', forged)).problems).toMatchObject([{ code: 'UNKNOWN_NODE_TYPE' }]);
  });

  test('tests and publishes only once its member agrees, across a restart, and with the rights that the member has then', async () => {
    const shop = await service();
    const { app, api, editor, ask, draft } = await withCopilot(fresh, line([post('buy', shop)]));
    const refused = await ask(['test_workflow', {}]);
    // It is assigned to the member, who gets no e-mail about a question in their own panel.
    expect(await app.server.platform.database.sql.query('SELECT 1 FROM "ApprovalNotice"', [])).toEqual([]);
    await expect((await addMember(api, 'approver')).decide(refused, 'approve')).rejects.toThrow('403');
    await editor.decide(refused, 'reject');
    expect(shop.calls).toHaveLength(0);
    const testing = await ask(['test_workflow', {}]);
    await app.restart();
    expect(JSON.parse(outputOf(await editor.decide(testing, 'approve')).reply).status).toBe('succeeded');
    expect(shop.calls).toHaveLength(1);

    const publishing = await ask(['publish_workflow', {}], RENAME);
    await api.ok('PUT', `/members/${editor.id}`, { role: 'approver' });
    const { toolCalls } = outputOf(await editor.decide(publishing, 'approve'));
    expect(toolCalls.map(({ result }) => /needs the right "(\w+)"/.exec(result)[1])).toEqual(['publish', 'edit']);
    expect(await draft()).toMatchObject({ publishedVersion: null, file: { name: 'Flow' } });
  });
});
