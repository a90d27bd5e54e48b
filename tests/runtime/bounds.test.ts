import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { describeOnBothDatabases } from '../support/database';
import { flow, line, node, set } from '../support/flows';
import { errorOf, outputOf, scenario, service } from '../support/scenario';

const doubling = flow(
  [node('each', 'for-each', { items: '{{ $json.list }}' }), set('a', '{{ loop.item * 2 }}', { parent: 'each' })],
  'begin>each',
);
const numbers = (length) => Array.from({ length }, (_, n) => n);

describeOnBothDatabases('runs at their bounds', (fresh) => {
  test('bad input gets a 400 that names the field, and starts no run', async () => {
    const { api } = await scenario(fresh);
    const id = await api.publish(line([], { variables: [{ name: 'count', type: 'number' }] }));
    const { status, body } = await api.request('POST', `/workflows/${id}/runs`, { input: { count: 'three' } });
    expect([status, body.error.code, body.error.field]).toEqual([400, 'INVALID_INPUT', 'count']);
    expect((await api.ok('GET', '/runs')).items).toEqual([]);
  });

  test('a workflow that calls itself without end fails at the stated depth', async () => {
    const { api } = await scenario(fresh);
    const { id } = await api.ok('POST', '/workflows', line([]));
    await api.ok('PUT', `/workflows/${id}`, line([node('again', 'call-workflow', { workflow: id })]));
    await api.ok('POST', `/workflows/${id}/publish`);
    const run = await api.run(id);
    expect(errorOf(run)).toMatchObject({ code: 'RECURSION_TOO_DEEP', node: 'again' });
    expect(await api.steps(run)).toHaveLength(2 * (LIMITS.subWorkflowDepth + 1));
  });

  test("a 50,000-item loop completes, and another workspace's run does not wait for it", async () => {
    const { api, app } = await scenario(fresh);
    const other = await app.workspace('Other');
    const [loop, quick] = [await api.publish(doubling), await other.publish(line([set('a', 1)]))];
    const list = numbers(50_000);
    const batch = await Promise.all([1, 2, 3, 4].map(() => api.begin(loop, { list })));
    const chat = await other.run(quick);
    const done = await Promise.all(batch.map(api.settled));
    for (const run of done) expect(outputOf(run).items).toEqual(list.map((n) => n * 2));
    expect(done.some(({ endedAt }) => endedAt > chat.endedAt)).toBe(true);
    const page = await api.ok('GET', `/runs/${batch[0].id}/steps?offset=50000`);
    expect([page.items.at(-1).address, page.items.at(-1).output, page.next]).toEqual(['each[49999]/a', 99_998, null]);
  });

  test('text that a database refuses, or that names a prototype, passes through a run whole', async () => {
    const { api, app } = await scenario(fresh);
    const input = JSON.parse('{"text":"a\\u0000b\\ud800","__proto__":{"admin":true}}');
    const nodes = [node('ask', 'ask-person', { prompt: '{{ $json.text }}' }), set('a', '{{ begin }}')];
    const run = await api.runOnce(flow(nodes, 'begin>ask ask.approved>a'), input);
    await app.restart();
    expect(JSON.stringify(outputOf(await api.decide(run, 'approve')))).toBe(JSON.stringify(input));
  });

  test('a secret is masked however a service echoes it, in errors too', async () => {
    const { api, app } = await scenario(fresh);
    const secret = 'K3Y/with "odd" parts+&';
    await api.ok('PUT', '/credentials/KEY', { type: 'secret', value: secret });
    const echo = await service(({ url, headers, text }, count) => ({
      status: count === 1 ? 200 : 400,
      body: { url, text, [headers['x-key']]: Buffer.from(headers['x-key']).toString('base64') },
    }));
    const call = (id) =>
      node(id, 'http', {
        method: 'POST',
        url: `${echo.url}?k=\${credential.KEY}`,
        headers: { 'X-Key': '${credential.KEY}' },
        body: { k: '${credential.KEY}' },
      });
    const run = await api.runOnce(line([call('a'), call('b')]));
    expect(echo.calls.map(({ headers }) => headers['x-key'])).toEqual([secret, secret]);
    const stored = await app.server.platform.database.sql.query('SELECT "body" FROM "JournalSegment"', []);
    expect(JSON.stringify([run, stored])).not.toMatch(/K3Y|SzNZ/);
  });

  test('runs are listed newest first, in pages, by workflow and status', async () => {
    const { api } = await scenario(fresh);
    const [good, bad] = [
      await api.publish(line([set('a', 1)], { name: 'Good' })),
      await api.publish(line([set('a', '{{ $json.none }}')])),
    ];
    const runs = [await api.run(good), await api.run(bad), await api.run(good)];
    const first = await api.ok('GET', `/runs?workflowId=${good}&limit=1`);
    const second = await api.ok('GET', `/runs?workflowId=${good}&limit=1&before=${first.next}`);
    expect([first.items, second.items, second.next]).toMatchObject([
      [{ id: runs[2].id, workflowName: 'Good', version: 1 }],
      [{ id: runs[0].id }],
      null,
    ]);
    expect((await api.ok('GET', '/runs?status=failed')).items).toMatchObject([
      { id: runs[1].id, error: { code: 'MISSING_VALUE' } },
    ]);
  });
});
