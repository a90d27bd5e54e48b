import { expect, test } from 'vitest';
import { until } from '../support/app';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, get, line, node, post, set } from '../support/flows';
import { errorOf, latch, outputOf, readEvents, scenario, service } from '../support/scenario';

const ended = (api, run) => until(async () => (await api.settled(run)).endedAt && api.settled(run), 'the run to end');

describeOnBothDatabases('waiting', (fresh) => {
  test('a waiting node holds up only its own branch', async () => {
    const { api } = await scenario(fresh);
    const side = await service();
    const run = await api.runOnce(flow([ask('ask'), post('side', side)], 'begin>ask begin>side'));
    expect([run.status, side.calls.length]).toEqual(['waiting', 1]);
    expect((await api.steps(run)).map(({ node, status }) => [node, status])).toEqual([
      ['begin', 'succeeded'],
      ['ask', 'waiting'],
      ['side', 'succeeded'],
    ]);
  });

  test('a decision reaches a run whose other branch is still at work', async () => {
    const { api } = await scenario(fresh);
    const held = latch();
    const [slow, after] = [await service(() => held), await service()];
    const run = await api.begin(
      await api.publish(
        flow([ask('ask'), post('after', after), get('slow', slow)], 'begin>ask ask.approved>after begin>slow'),
      ),
    );
    const [{ id }] = await api.approvals(run);
    await api.ok('POST', `/approvals/${id}/decision`, { decision: 'approve' });
    await until(() => after.calls.length, 'the approved step');
    held.open({});
    outputOf(await api.settled(run));
  });

  test('bad values leave the question open, and good ones are kept with who gave them', async () => {
    const { api } = await scenario(fresh);
    const fields = [
      { name: 'amount', type: 'number' },
      { name: 'note', default: 'none' },
    ];
    const run = await api.runOnce(line([ask('ask', { fields })]));
    const [{ id }] = await api.approvals(run);
    const refused = await api.request('POST', `/approvals/${id}/decision`, {
      decision: 'approve',
      values: { amount: 'ten' },
    });
    expect([refused.status, refused.body.error.field]).toEqual([400, 'amount']);
    expect(outputOf(await api.decide(run, 'approve', { amount: 10 }))).toEqual({
      values: { amount: 10, note: 'none' },
    });
    expect((await api.ok('GET', '/approvals?status=closed')).items).toMatchObject([
      { id, status: 'approved', decidedBy: 'Test key' },
    ]);
  });

  test('timers and time limits outlive a restart', async () => {
    const { api, app } = await scenario(fresh);
    const nodes = [node('pause', 'wait', { seconds: 0.8 }), ask('ask', { timeoutSeconds: 0.8 }), set('late', 'late')];
    const run = await api.runOnce(flow(nodes, 'begin>pause begin>ask ask.timeout>late'), { n: 1 });
    const [{ id }] = await api.approvals(run);
    await app.restart();
    const done = await ended(api, run);
    expect(outputOf(done)).toEqual({ pause: { n: 1 }, late: 'late' });
    expect(Date.parse(done.endedAt) - Date.parse(done.createdAt)).toBeGreaterThanOrEqual(800);
    expect((await api.request('POST', `/approvals/${id}/decision`, { decision: 'approve' })).status).toBe(409);
  });

  test('a wait of years does not end early', async () => {
    const { api } = await scenario(fresh);
    const quick = node('quick', 'wait', { seconds: 0.05 });
    const run = await api.runOnce(flow([node('long', 'wait', { seconds: 1e8 }), quick], 'begin>long begin>quick'));
    await until(async () => (await api.steps(run)).at(-1).status === 'succeeded', 'the short wait');
    expect((await api.settled(run)).status).toBe('waiting');
  });

  test('a run keeps its variables and the version of its sub-workflow across a restart', async () => {
    const { api, app } = await scenario(fresh);
    const child = (tag) => flow([ask('ask'), set('say', `${tag} \${variable.WORD}`)], 'begin>ask ask.approved>say');
    await api.ok('PUT', '/variables/WORD', { type: 'text', value: 'old' });
    const childId = await api.publish(child('first'));
    const run = await api.runOnce(line([node('sub', 'call-workflow', { workflow: childId })]));
    await api.ok('PUT', '/variables/WORD', { type: 'text', value: 'new' });
    await api.ok('PUT', `/workflows/${childId}`, child('second'));
    await api.ok('POST', `/workflows/${childId}/publish`);
    await app.restart();
    expect(outputOf(await api.decide(run, 'approve'))).toBe('first old');
  });

  test('a decision that was stored just before a crash is acted on after it', async () => {
    const { api, app } = await scenario(fresh);
    const run = await api.runOnce(line([ask('ask')]));
    const [{ id }] = await api.approvals(run);
    await app.server.services
      .workspace(api.id)
      .approvals.decide(id, { decision: 'approve' }, { actor: 'someone', user: null, role: null, rights: ['approve'] });
    await app.restart();
    outputOf(await ended(api, run));
  });

  test('cancelling withdraws the open questions, of sub-workflows too, also after a restart', async () => {
    const { api, app } = await scenario(fresh);
    const child = await api.publish(line([ask('inner')]));
    const run = await api.runOnce(
      flow([ask('outer'), node('sub', 'call-workflow', { workflow: child })], 'begin>outer begin>sub'),
    );
    expect(await api.approvals(run)).toHaveLength(2);
    await app.restart();
    expect((await api.ok('POST', `/runs/${run.id}/cancel`)).status).toBe('cancelled');
    expect(await api.approvals(run)).toEqual([]);
    expect((await api.steps(run)).map(({ status }) => status)).toEqual([
      'succeeded',
      'cancelled',
      'cancelled',
      'succeeded',
      'cancelled',
    ]);
  });

  test('a failure withdraws the question on another branch, and a resume asks it anew', async () => {
    const { api } = await scenario(fresh);
    const flaky = await service((_, count) => ({ status: count === 1 ? 400 : 200 }));
    const run = await api.runOnce(flow([ask('ask'), get('call', flaky)], 'begin>ask begin>call'));
    expect([errorOf(run).node, await api.approvals(run)]).toEqual(['call', []]);
    expect((await api.ok('POST', `/runs/${run.id}/resume?wait=20`)).status).toBe('waiting');
    outputOf(await api.decide(run, 'approve'));
  });

  test('events resume after a restart from where the caller left, and end with the run', async () => {
    const { api, app } = await scenario(fresh);
    const run = await api.runOnce(flow([set('a', 1), ask('ask'), set('b', 2)], 'begin>a a>ask ask.approved>b'));
    const stepsOf = (events) =>
      events
        .filter(({ event }) => event === 'steps')
        .flatMap(({ data }) => data.map(({ node, status }) => `${node} ${status}`));
    const before = await readEvents(api, run, { isEnough: ({ event }) => event === 'run' });
    expect(stepsOf(before)).toEqual(['begin succeeded', 'a succeeded', 'ask waiting']);
    await app.restart();
    const [after] = await Promise.all([readEvents(api, run, { after: before.at(-2).id }), api.decide(run, 'approve')]);
    expect(stepsOf(after)).toEqual(['ask succeeded', 'b succeeded']);
    expect(after.at(-1)).toMatchObject({ event: 'run', data: { status: 'succeeded', output: 2 } });
  });
});
