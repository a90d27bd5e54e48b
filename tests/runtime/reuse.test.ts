import { expect, test } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { flow, get, line, node, post, set } from '../support/flows';
import { errorOf, outputOf, scenario, service } from '../support/scenario';

const sent = ({ calls }) => calls.map(({ text }) => JSON.parse(text).n);
const rerun = (api, run, body) => api.ok('POST', `/runs/${run.id}/reruns?wait=20`, body);
const tryDraft = (api, id, body) => api.ok('POST', `/workflows/${id}/test-runs?wait=20`, body);
const ranIn = async (api, run) =>
  (await api.steps(run)).filter(({ origin }) => origin === 'ran').map(({ address }) => address);

describeOnBothDatabases('running part of a workflow again', (fresh) => {
  test('a re-run repeats a step and what follows it, and neither what came before nor beside it', async () => {
    const { api } = await scenario(fresh);
    const target = await service();
    const nodes = ['a', 'b', 'c', 'side'].map((n) => post(n, target, { n }));
    const first = await api.runOnce(flow(nodes, 'begin>a a>b b>c a>side'));
    const second = await rerun(api, first, { from: 'b' });
    expect(Object.keys(outputOf(second))).toEqual(['c', 'side']);
    expect(sent(target).slice(4)).toEqual(['b', 'c']);
    expect((await api.ok('GET', `/runs/${second.id}/steps`)).basedOn).toBe(first.id);
    expect(await ranIn(api, await rerun(api, second, { from: 'c' }))).toEqual(['c']);
  });

  test('only the failed items of a loop are tried again, each from its failed step', async () => {
    const { api } = await scenario(fresh);
    let healthy = false;
    const log = await service();
    const target = await service(({ text }) => ({ status: healthy || JSON.parse(text).n % 2 ? 200 : 400 }));
    const inside = { parent: 'each' };
    const first = await api.runOnce(
      flow(
        [
          node('each', 'for-each', { items: [1, 2, 3, 4], onItemError: 'continue' }),
          post('note', log, { n: '{{ loop.item }}' }, inside),
          post('send', target, { n: '{{ loop.item }}' }, inside),
          set('failed', '{{ each.items.filter((item) => item.error).length }}'),
        ],
        'begin>each note>send each>failed',
      ),
    );
    expect(outputOf(first)).toBe(2);
    healthy = true;
    expect(outputOf(await rerun(api, first, { from: 'each[1]/send' }))).toBe(1);
    expect(outputOf(await rerun(api, first, { failedItemsOf: 'each' }))).toBe(0);
    expect([sent(log), sent(target).slice(4)]).toEqual([
      [1, 2, 3, 4],
      [2, 2, 4],
    ]);
  });

  test('a re-run can begin inside a sub-workflow, on the version that the first run called', async () => {
    const { api } = await scenario(fresh);
    const target = await service();
    const child = await api.publish(line([post('a', target, { n: 'a' }), post('b', target, { n: 'b' })]));
    const first = await api.runOnce(line([node('sub', 'call-workflow', { workflow: child, input: {} })]));
    await api.ok('PUT', `/workflows/${child}`, line([set('other', 1)]));
    await api.ok('POST', `/workflows/${child}/publish`);
    outputOf(await rerun(api, first, { from: 'sub/b' }));
    expect(sent(target)).toEqual(['a', 'b', 'b']);
  });

  test('a re-run from a later pass of a retry cycle keeps the earlier passes', async () => {
    const { api } = await scenario(fresh);
    const target = await service((_, count) => ({ body: { count } }));
    const check = node('check', 'condition', { when: 'poll.body.count >= 3' });
    const first = await api.runOnce(flow([get('poll', target), check], 'begin>poll poll>check check.false>poll*5'));
    expect(await ranIn(api, await rerun(api, first, { from: 'poll~2' }))).toEqual(['poll~2', 'check~2']);
  });

  test('a write that got no answer is not sent by a re-run unasked, and an idempotent one keeps its key', async () => {
    const { api } = await scenario(fresh);
    const target = await service((_, count) => (count <= 2 ? 'hang up' : {}));
    const plain = await api.runOnce(line([post('pay', target)]));
    const safe = await api.runOnce(line([node('pay', 'http', { method: 'POST', url: target.url, idempotent: true })]));
    expect(errorOf(plain).code).toBe('OUTCOME_UNKNOWN');
    expect(await api.approvals(await rerun(api, plain, { from: 'pay' }))).toMatchObject([{ kind: 'outcome-unknown' }]);
    outputOf(await rerun(api, safe, { from: 'pay' }));
    const [, before, after] = target.calls.map(({ headers }) => headers['idempotency-key']);
    expect([target.calls.length, after]).toEqual([3, expect.stringMatching(before)]);
  });

  test('a write of unknown outcome asks first wherever a re-run meets it, however many re-runs later', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => 'hang up');
    const each = node('each', 'for-each', { items: [1] });
    const pay = (rest) => post('pay', target, {}, rest);
    const cases = [
      [line([set('a', 1), pay()]), 'a'],
      [flow([each, pay({ parent: 'each' })], 'begin>each'), 'each'],
      [line([pay({ onError: { then: 'stand-in' } })]), 'pay'],
    ];
    for (const [file, from] of cases) {
      const second = await rerun(api, await api.runOnce(file), { from });
      expect(await api.approvals(second)).toMatchObject([{ kind: 'outcome-unknown' }]);
      await api.decide(second, 'reject');
      expect(await api.approvals(await rerun(api, second, { from }))).toHaveLength(1);
    }
    expect(target.calls).toHaveLength(cases.length);
  });

  test('a doubt outlasts a re-run that never came to its write, and leaves no step there', async () => {
    const { api } = await scenario(fresh);
    const [gate, target] = [
      await service((_, count) => ({ status: count === 2 ? 404 : 200 })),
      await service(() => 'hang up'),
    ];
    const second = await rerun(api, await api.runOnce(line([get('a', gate), post('pay', target)])), { from: 'a' });
    expect(await ranIn(api, second)).toEqual(['a']);
    expect(await api.approvals(await rerun(api, second, { from: 'a' }))).toHaveLength(1);
    expect(target.calls).toHaveLength(1);
  });

  test('leave to send a write again is used once, and is not good for a re-run', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => 'hang up');
    const first = await api.runOnce(flow([set('side', 1), post('pay', target)], 'begin>side begin>pay'));
    await api.ok('POST', `/runs/${first.id}/resume?wait=20`);
    errorOf(await api.decide(first, 'approve'));
    expect(await api.approvals(await rerun(api, first, { from: 'side' }))).toHaveLength(1);
    expect(target.calls).toHaveLength(2);
  });

  test('an unfinished idempotent write keeps its key in a re-run from before it, until it is edited', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => 'hang up');
    const paying = (body) =>
      line([set('a', 1), node('pay', 'http', { method: 'POST', url: target.url, idempotent: true, body })]);
    const first = await api.runOnce(paying({ n: 1 }));
    await rerun(api, first, { from: 'a' });
    await api.ok('PUT', `/workflows/${first.workflowId}`, paying({ n: 2 }));
    await rerun(api, first, { from: 'pay', draft: true });
    const [original, again, edited] = target.calls.map(({ headers }) => headers['idempotency-key']);
    expect(again).toBe(original);
    expect(edited).not.toBe(original);
  });

  test('one step runs on the results of an earlier test, although the rest of the draft is unfinished', async () => {
    const { api } = await scenario(fresh);
    const target = await service((_, count) => ({ body: { count } }));
    const draft = (url, factor) =>
      line([get('read', { url }), set('scale', `{{ read.body.count * begin.n * ${factor} }}`), node('rest', 'http')]);
    const { id } = await api.ok('POST', '/workflows', draft(target.url, 1));
    const first = await tryDraft(api, id, { input: { n: 5 }, until: 'scale' });
    const again = async (file, body) => {
      await api.ok('PUT', `/workflows/${id}`, file);
      return outputOf(await tryDraft(api, id, { until: 'scale', reuse: first.id, ...body }));
    };
    expect(outputOf(first)).toBe(5);
    expect(await again(draft(target.url, 10))).toBe(50);
    expect(await again(draft(`${target.url}/changed`, 10))).toBe(100);
    expect(await again(draft(target.url, 10), { input: { n: 1 } })).toBe(30);
  });

  test('a pin stands in for its node in a test, and nowhere else', async () => {
    const { api } = await scenario(fresh);
    const target = await service(() => ({ body: 'real' }));
    const pin = { output: { body: 'pinned' } };
    const id = await api.publish(line([get('read', target, { pin }), set('show', '{{ read.body }}')]));
    const run = await tryDraft(api, id, {});
    expect([outputOf(run), target.calls.length]).toEqual(['pinned', 0]);
    expect((await api.steps(run)).map(({ origin }) => origin)).toEqual(['ran', 'pinned', 'ran']);
    expect(outputOf(await api.run(id))).toBe('real');
    const caller = await api.publish(line([node('sub', 'call-workflow', { workflow: id, input: {} })]));
    expect(outputOf(await tryDraft(api, caller, {}))).toBe('real');
  });

  test('a re-run takes over a long journal in pieces, as a run would have written it', async () => {
    const { api, app } = await scenario(fresh);
    const items = Array.from({ length: 5000 }, (_, n) => n);
    const nodes = [node('each', 'for-each', { items }), set('a', '{{ loop.item }}', { parent: 'each' })];
    const first = await api.runOnce(flow([...nodes, set('all', '{{ each.items }}')], 'begin>each each>all'));
    const second = await rerun(api, first, { from: 'all' });
    expect([outputOf(second), await ranIn(api, second)]).toEqual([items, ['all']]);
    const read = 'SELECT "body" FROM "JournalSegment" WHERE "runId" = ?';
    const segments = await app.server.platform.database.sql.query(read, [second.id]);
    expect(Math.max(...segments.map(({ body }) => JSON.parse(body).at(-1).length))).toBeLessThan(items.length / 2);
  });

  test('a re-run names what is wrong with its request', async () => {
    const { api } = await scenario(fresh);
    const run = await api.runOnce(line([set('a', 1)]));
    const waiting = await api.runOnce(line([node('ask', 'ask-person', { prompt: '?' })]));
    const refusal = async ({ id }, body) => (await api.request('POST', `/runs/${id}/reruns`, body)).body.error.message;
    expect(await refusal(run, { from: 'b' })).toMatch(/no step "b"/);
    expect(await refusal(run, { failedItemsOf: 'a' })).toMatch(/not a For each/);
    expect(await refusal(run, {})).toMatch(/either from or failedItemsOf/);
    expect(await refusal(waiting, { from: 'ask' })).toMatch(/still waiting/);
  });
});
