import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, test, vi } from 'vitest';
import { parsers } from '@/lib/documents/parser/pool';
import { sandbox } from '@/lib/platform/sandbox';
import { describeOnBothDatabases } from '../support/database';
import { ask, flow, line, node, set } from '../support/flows';
import { errorOf, outputOf, scenario } from '../support/scenario';

const rowsOf = (length) => Array.from({ length }, (_, n) => ({ name: `Bolt ${(n * 7919) % length}`, shelf: n % 9 }));

describeOnBothDatabases('large work', (fresh) => {
  test('a large value is read, stored and answered in small pieces, and is whole after a restart', async () => {
    const { api, app } = await scenario(fresh);
    const steps = [node('code', 'code', { code: 'return args' }), ask('ask'), set('echo', { rows: '{{ code.rows }}' })];
    const id = await api.publish(flow(steps, 'begin>code code>ask ask.approved>echo'));
    const echo = await api.publish(line([set('echo', { rows: '{{ $json.rows }}' })]));
    const rows = rowsOf(20_000);
    const body = JSON.stringify({ input: { rows } });
    const start = async (workflow) => (await api.send('POST', `/workflows/${workflow}/runs?wait=25`, body)).text();

    const [parse, stringify] = [vi.spyOn(JSON, 'parse'), vi.spyOn(JSON, 'stringify')];
    const answers = [await start(echo), await start(id)];
    const pieces = [...parse.mock.calls.map(([text]) => text), ...stringify.mock.results.map(({ value }) => value)];
    parse.mockRestore();
    stringify.mockRestore();
    expect(Math.max(...pieces.map((piece) => piece?.length ?? 0))).toBeLessThan(body.length / 10);

    await app.restart();
    const [echoed, waiting] = answers.map((text) => JSON.parse(text));
    expect(outputOf(echoed)).toEqual({ rows });
    expect(outputOf(await api.settled(echoed))).toEqual({ rows });
    expect(outputOf(await api.decide(waiting, 'approve'))).toEqual({ rows });
  });

  test("a long sort lets another workspace's run by, and can be cancelled", async () => {
    const { api, app } = await scenario(fresh);
    const other = await app.workspace('Other');
    const quick = await other.publish(line([set('a', 1)]));
    const by = Array.from({ length: 200 }, () => ({ field: 'name' }));
    const run = await api.begin(await api.publish(line([node('sort', 'sort', { by })])), { items: rowsOf(50_000) });
    expect(outputOf(await other.run(quick))).toBe(1);
    await api.ok('POST', `/runs/${run.id}/cancel`);
    expect((await api.settled(run)).status).toBe('cancelled');
    expect(outputOf(await api.runOnce(line([set('a', 2)])))).toBe(2);
  });

  test('list steps and expressions that take several turns give their results, or their faults', async () => {
    const { api } = await scenario(fresh);
    const items = rowsOf(3000);
    const steps = [
      node('unique', 'deduplicate', { by: ['name'], keep: 'last' }),
      node('filter', 'filter', { conditions: [{ field: 'shelf', comparison: 'is less than', value: 8 }] }),
      node('sort', 'sort', { by: [{ field: 'shelf', direction: 'descending' }] }),
    ];
    expect(outputOf(await api.runOnce(line(steps), { items: [...items, ...items] })).items).toEqual(
      items.filter(({ shelf }) => shelf < 8).sort((a, b) => b.shelf - a.shelf),
    );
    const halves = '{{ $json.items.filter(a => $json.items.slice(0, 200).some(b => b.name == a.name)).length }}';
    const counting = [
      set('pure', { n: halves, items: '{{ $json.items }}' }),
      node('pause', 'wait', { seconds: `${halves.slice(0, -2)} - pure.n }}` }),
    ];
    expect(outputOf(await api.runOnce(line(counting), { items })).n).toBe(200);
    const sum = node('sum', 'aggregate', { calculations: [{ operation: 'sum', field: 'name' }], groupBy: ['shelf'] });
    expect(errorOf(await api.runOnce(line([sum]), { items }))).toMatchObject({ code: 'NOT_A_NUMBER', node: 'sum' });
  });
});

test.runIf(process.platform === 'linux')("tenants' code and parsers give way to the main thread", async () => {
  const before = getPriority();
  const holder = { workspaceId: 'w', signal: new AbortController().signal };
  await sandbox.run({ ...holder, code: '', input: 1, timeoutSeconds: 20, onConsole() {} });
  await parsers.run('htmlText', { name: 'a.html', html: 'a' }, holder);
  const priorities = (ids) => ids.map((id) => getPriority(Number(id)));
  const children = readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').match(/\d+/g);
  expect(priorities(readdirSync('/proc/self/task'))).toContain(Math.min(before + 5, 19));
  expect(priorities(children)).toContain(Math.min(before + 10, 19));
  expect(getPriority()).toBe(before);
});
