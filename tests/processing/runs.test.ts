import { expect, test } from 'vitest';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { flow, line, node, set, withModel } from '../support/flows';
import { errorOf, outputOf, scenario } from '../support/scenario';
import { check } from '../support/simulation';

const code = (body, config = {}) => line([node('a', 'code', { code: body, ...config })]);
const schema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };

test('broken code and broken schemas are found before publishing', () => {
  const messages = (file) => check(file).problems.map(({ message }) => message);
  expect(messages(code('return await 1 // {{ fine }}'))).toEqual([]);
  expect(messages(code('let a;\nreturn 1 +* 2'))).toEqual(['Code: Unexpected token (line 2).']);
  expect(messages(code('if (a) {'))).toEqual([expect.stringContaining('brackets')]);
  expect(messages(code('} function other() {'))).toHaveLength(1);
  expect(messages(line([node('a', 'validate-json', { schema: '{"type":"text"}' })]))).toEqual([
    expect.stringContaining('"type" is wrong'),
  ]);
});

describeOnBothDatabases('processing', (fresh) => {
  test("code reads the step's input, and its console is kept even when it fails", async () => {
    const { api } = await scenario(fresh);
    expect(outputOf(await api.runOnce(code('return { sum: args.a + $json.b }'), { a: 1, b: 2 }))).toEqual({ sum: 3 });
    const run = await api.runOnce(code('console.log("seen", 1 + 1);\nthrow new Error("No stock")'));
    expect(errorOf(run)).toMatchObject({ code: 'CODE_ERROR', message: expect.stringContaining('No stock (line 2)') });
    expect(JSON.stringify(await api.steps(run))).toContain('seen 2');
    expect(errorOf(await api.runOnce(code('for (;;);', { timeoutSeconds: 0.2 }))).code).toBe('CODE_TIMEOUT');
  });

  test('the parser has a model fix what breaks the schema, within the budget', async () => {
    const { api } = await scenario(fresh);
    const model = await fakeCompletions(() => ({ say: '{"n": 3}' }));
    const parse = (config) =>
      api.runOnce(withModel(node('a', 'output-parser', { schema, ...config }), model.config), {
        reply: '{"n": "three"}',
      });
    expect(outputOf(await parse({}))).toEqual({ value: { n: 3 }, repaired: 'model' });
    expect(JSON.stringify(model.requests)).toContain('$.n: Expected');
    expect(errorOf(await parse({ budgetTokens: 1 })).code).toBe('BUDGET_EXCEEDED');
    expect(outputOf(await api.runOnce(line([node('a', 'output-parser')]), { text: '{n: 1}' })).value).toEqual({ n: 1 });
  });

  test('a value leaves Validate JSON by the port that fits it', async () => {
    const { api } = await scenario(fresh);
    const nodes = [node('a', 'validate-json', { schema }), set('yes', '{{ a.value }}'), set('no', '{{ a.errors }}')];
    const id = await api.publish(flow(nodes, 'begin>a a.valid>yes a.invalid>no'));
    expect(outputOf(await api.run(id, { n: 1 }))).toEqual({ n: 1 });
    expect(outputOf(await api.run(id, {}))).toEqual([{ path: '$', message: '"n" is required.' }]);
  });
});
