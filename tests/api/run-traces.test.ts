import { expect, test } from 'vitest';
import { add, agent, callsOnce } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { PICTURE } from '../support/fake-media';
import { line, node, withModel } from '../support/flows';
import { outputOf, scenario } from '../support/scenario';

const price = { inputUsdPerMillion: 1, outputUsdPerMillion: 2 };

describeOnSqlite('what a run shows of its steps', (fresh) => {
  test("an agent's rounds show while it waits, and hold the arguments as the approver left them", async () => {
    const { api } = await scenario(fresh);
    const model = await callsOnce(['add', { a: 1, b: 2, note: 'x' }]);
    const run = await api.runOnce(withModel(agent({ tools: [add], approval: 'all' }), { ...model.config, price }));
    const rounds = async (id) => (await api.steps({ id })).find(({ address }) => address === 'agent').rounds;
    const usage = { totalTokens: 15, costUsd: 0.00002 };
    expect(await rounds(run.id)).toMatchObject([{ model: 'a', usage, calls: [{ name: 'add', status: null }] }]);

    const [{ id }] = await api.approvals(run);
    const decide = (body) => api.request('POST', `/approvals/${id}/decision`, { decision: 'approve', ...body });
    expect((await decide({ omit: ['a'] })).body.error.code).toBe('INVALID_INPUT');
    await decide({ values: { b: 5 }, omit: ['note'] });
    outputOf(await api.settled(run));
    const [first, second] = await rounds(run.id);
    expect(first.calls).toMatchObject([{ status: 'succeeded', edited: true, result: 6 }]);
    expect(first.calls[0].arguments).toEqual({ a: 1, b: 5 });
    expect(second).toMatchObject({ usage, said: expect.stringMatching(/6$/), calls: [] });

    const again = await api.ok('POST', `/runs/${run.id}/reruns?wait=25`, { from: 'agent[1.1]/add' });
    expect((await rounds(again.id)).map((round) => round.usage)).toEqual([null, usage]);
  });

  test('the console pages through what was printed and shown', async () => {
    const { api } = await scenario(fresh);
    const file = await api.upload('dot.png', PICTURE, 'image/png');
    const run = await api.runOnce(
      line([
        node('log', 'code', { code: 'console.log("one"); console.log(2); return 1' }),
        node('show', 'show-image', { file: file.id, caption: 'A dot' }),
      ]),
    );
    const page = (offset) => api.ok('GET', `/runs/${run.id}/console?limit=1&offset=${offset}`);
    expect(await page(0)).toMatchObject({ items: [{ address: 'log', lines: ['one', '2'] }], next: 1 });
    expect(await page(1)).toMatchObject({ items: [{ lines: [{ file, caption: 'A dot' }] }], next: null });
    expect((await api.steps(run)).map(({ printed }) => printed)).toEqual([undefined, 2, 1]);
  });
});
