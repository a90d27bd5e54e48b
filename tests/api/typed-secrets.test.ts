import { expect, it } from 'vitest';
import { firedBy, openChannel } from '../channels/channels';
import { chatFlow, openChat } from '../chat/visitor';
import { describeOnBothDatabases, describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { ask, flow, line, node, withModel } from '../support/flows';
import { addMember } from '../support/people';
import { errorOf, outputOf, readEvents, service } from '../support/scenario';
import { modelThat, replayed, tried } from '../test-sets/trials';
import { refusal, useApp } from './suite';

const SECRET = 'plum-Harbour-9417';
const leaking = node('leak', 'code', {
  code: `const password = '${SECRET}'; if ($json.fail) throw password; return 'Key ' + password;`,
});

describeOnBothDatabases('a secret that was typed into a workflow', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  async function asking() {
    const fields = [{ name: 'note', type: 'text', default: '{{ leak.text }}' }];
    const run = await suite.api.runOnce(line([leaking, ask('check', { prompt: '{{ leak.text }}', fields })]));
    const [approval] = await suite.api.approvals(run);
    return { run, approval, approver: await addMember(suite.api, 'approver') };
  }

  it('is hidden in an approval from those who cannot edit, also behind a link', async () => {
    const { run, approval, approver } = await asking();
    expect(approval.prompt).toBe(`Key ${SECRET}`);
    const path = suite.app.server.services.approvalLinks.pathTo(suite.api.id, approval.id, approver.id);
    const token = path.split('#')[1];
    const views = [
      (await approver.ok('GET', `/approvals?runId=${run.id}`)).items[0],
      await approver.ok('GET', `/approvals/${approval.id}`),
      await suite.app.as().ok('POST', '/approval-links/question', { token }),
      await approver.ok('POST', `/approvals/${approval.id}/decision`, { decision: 'approve' }),
      await suite.app.as().ok('POST', '/approval-links/decision', { token, decision: 'approve' }),
    ];
    expect(views.map(({ prompt }) => prompt)).toEqual(Array(5).fill('Key [secret]'));
    expect(JSON.stringify(views)).not.toContain(SECRET);
  });

  it('reaches the run when an approver sends back what was shown, and cannot be edited unseen', async () => {
    const { approval, approver } = await asking();
    const decide = (note) =>
      approver.request('POST', `/approvals/${approval.id}/decision`, { decision: 'approve', values: { note } });
    expect(await decide('Other [secret]')).toMatchObject(refusal(400, 'INVALID_INPUT', { field: 'note' }));
    expect((await decide('Key [secret]')).body.values).toEqual({ note: 'Key [secret]' });
    expect((await suite.api.ok('GET', `/approvals/${approval.id}`)).values).toEqual({ note: `Key ${SECRET}` });
  });

  it('is hidden in a conversation from those who cannot edit', async () => {
    const visitor = await (await openChat(suite.api, chatFlow({}, [leaking]))).visit();
    await visitor.say('Hi');
    await (await visitor.listen()).reply();
    const replyFor = async (reader) => (await reader.ok('GET', `/conversations/${visitor.id}`)).messages[0].reply.text;
    expect(await replyFor(suite.api)).toBe(`Key ${SECRET}`);
    expect(await replyFor(await addMember(suite.api, 'viewer'))).toBe('Key [secret]');
  });

  it('is hidden in the results of trials and replays', async () => {
    const { api } = suite;
    const id = await api.publish(line([leaking]));
    await api.run(id);
    await api.ok('POST', `/workflows/${id}/test-cases`, { name: 'Case' });
    expect((await tried(api, id)).results).toMatchObject([{ answer: 'Key [secret]' }]);
    expect((await replayed(api, id)).results).toMatchObject([{ answer: 'Key [secret]', before: 'Key [secret]' }]);
  });

  it("is hidden in an On Failure run's input and its log, from a called workflow too", async () => {
    const api = await suite.app.workspace();
    const handler = await openChannel(api, firedBy('on-failure'));
    const workflow = await api.publish(line([leaking]));
    await api.run(await api.publish(line([node('call', 'call-workflow', { workflow })])), { fail: true });
    const told = JSON.stringify([await handler.inputs(1), await handler.log()]);
    expect(told).toContain('[secret]');
    expect(told).not.toContain(SECRET);
  });

  it('keeps streamed tokens from those who cannot edit, only where a run can hold one', async () => {
    const { api } = suite;
    const viewer = await addMember(api, 'viewer');
    const model = await modelThat((text) => text);
    async function heard(reader, first) {
      const nodes = [first, ask('gate'), node('say', 'ai-prompt', { prompt: '{{ leak.text }}' })];
      const edges = 'begin>leak leak>gate gate.approved>say llm>say@model';
      const run = await api.runOnce(flow([...nodes, node('llm', 'ai-model', model.config)], edges));
      const [{ id }] = await api.approvals(run);
      let decided;
      const events = await readEvents(reader, run, {
        isEnough() {
          decided ??= api.ok('POST', `/approvals/${id}/decision`, { decision: 'approve' });
          return false;
        },
      });
      await decided;
      return events.flatMap(({ event, data }) => (event === 'token' ? data.text : [])).join('');
    }
    expect(await heard(api, leaking)).toBe(`Key ${SECRET}`);
    expect(await heard(viewer, leaking)).toBe('');
    expect(await heard(viewer, node('leak', 'call-workflow', { workflow: await api.publish(line([leaking])) }))).toBe(
      '',
    );
    expect(await heard(viewer, node('leak', 'message', { text: 'Hello' }))).toBe('Hello');
  });
});

describeOnSqlite('a key that was typed where a step signs in with it', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  const echoing = (status) => service(({ headers }) => ({ status, body: { seen: headers.authorization } }));
  const signed = ({ url }) => node('call', 'http', { url, headers: { Authorization: `Bearer ${SECRET}` } });

  it("reaches its service, and no chat's visitor when that echoes it", async () => {
    const echo = await echoing(200);
    const nodes = [signed(echo), node('say', 'message', { text: '{{ call.body.seen }}' })];
    const visitor = await (await openChat(suite.api, chatFlow({}, nodes))).visit();
    await visitor.say('Hi');
    expect(await (await visitor.listen()).reply()).toMatchObject({ text: 'Bearer [secret]' });
    expect(echo.calls[0].headers.authorization).toBe(`Bearer ${SECRET}`);
  });

  it("is hidden from a caller in an error, and in a model's reply", async () => {
    const { api } = suite;
    expect(errorOf(await api.runOnce(line([signed(await echoing(401))]))).message).toContain('Bearer [secret]');
    const { config } = await fakeCompletions(() => ({ say: `No credit on ${SECRET}` }));
    for (const asker of [node('say', 'ai-prompt', { prompt: 'Hi' }), node('say', 'ai-agent', { message: 'Hi' })]) {
      const run = await api.runOnce(withModel(asker, { ...config, apiKey: SECRET }));
      expect(outputOf(run).reply).toBe('No credit on [secret]');
    }
  });

  it('stays what it is in the steps that do not send it', async () => {
    expect(outputOf(await suite.api.runOnce(line([signed(await echoing(200)), leaking])))).toBe(`Key ${SECRET}`);
  });
});
