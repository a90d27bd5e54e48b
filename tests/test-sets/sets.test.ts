import { expect, it, onTestFinished } from 'vitest';
import { prune } from '@/lib/operations/retention';
import { Trials } from '@/lib/runtime/trials';
import { useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { flow, line, node, withModel } from '../support/flows';
import { latch } from '../support/scenario';
import { until } from '../support/until';
import { addSheet, draftWith, ended, modelThat, priced, replayed, tried } from './trials';

const say = (id, text) => node(id, 'message', { text });
const asking = (model) => withModel(node('ask', 'ai-prompt', { prompt: '{{ begin.message }}' }), priced(model));
const numbered = (count) => ['message', ...Array.from({ length: count }, (_, at) => `m${at}`)].join('\n');

describeOnBothDatabases('a set of tests', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  it('judges the text, the path and the end of each run, and says why one fails', async () => {
    const file = flow(
      [node('big', 'condition', { when: 'n > 5' }), say('yes', 'Big {{ n }}'), say('no', '{"n": {{ begin.m }}}')],
      'begin>big big.true>yes big.false>no',
      { variables: [{ name: 'n', type: 'number' }] },
    );
    const id = await draftWith(suite.api, file, [
      {
        input: { n: 9 },
        expect: { exact: 'Big 9', regex: '\\d$', visits: ['big.true'], avoids: ['no'], maxCostUsd: 0 },
      },
      { input: { n: 1, m: 1 }, expect: { contains: ['Big'], visits: ['yes'], avoids: ['big.false'] } },
      { input: { n: 1, m: 1 }, expect: { schema: { type: 'object', required: ['n'] } } },
      { input: { n: 1 } },
      { input: { n: 1 }, expect: { failsWith: 'MISSING_VALUE' } },
      { input: { n: 'nine' } },
    ]);
    expect(await tried(suite.api, id)).toMatchObject({
      ...{ status: 'finished', total: 6, done: 6, passed: 3, costUsd: 0 },
      reasons: [
        [],
        ['The text must contain "Big".', 'The run must go through "yes".', 'The run must not go through "big.false".'],
        [],
        ['The run failed with MISSING_VALUE.'],
        [],
        ['"n" must be a number.'],
      ],
    });
    expect((await suite.api.ok('GET', `/runs?workflowId=${id}`)).items).toEqual([]);
    expect((await suite.api.ok('GET', `/runs?workflowId=${id}&trigger=trial`)).items).toHaveLength(5);
  });

  it('runs on the draft, a version or another model, is metered, and sets the results side by side', async () => {
    const api = await suite.app.workspace();
    const model = await modelThat((text, name) => `${name}:${text}`);
    const id = await draftWith(api, asking(model), [
      { input: { message: 'x' }, expect: { exact: 'a:x' } },
      { input: { message: 'y' }, expect: { contains: ['y'], maxCostUsd: 0.02 } },
      { input: { message: 'z' }, expect: { contains: ['z'] } },
    ]);
    await api.ok('POST', `/workflows/${id}/publish`);
    await api.ok('PUT', `/workflows/${id}`, line([say('say', 'z')]));
    const draft = await tried(api, id);
    const version = await tried(api, id, { version: 1 });
    const other = await tried(api, id, { version: 1, model: { ...model.config, model: 'b' } });
    expect(draft).toMatchObject({ passed: 1, costUsd: 0, version: null });
    expect(version).toMatchObject({ passed: 3, costUsd: 0.045, version: 1 });
    expect(other).toMatchObject({ passed: 1, costUsd: null, model: 'b' });
    expect(other.reasons[1]).toEqual(["The run may cost $0.02, and a model's price is unknown."]);
    expect(await api.ok('GET', '/usage')).toMatchObject({ runs: 9, totalTokens: 90 });

    const { items } = await api.ok('GET', `/trials/${version.id}/results?failed=true&beside=${other.id}`);
    expect(items.map(({ answer, beside }) => [answer, beside[0].answer])).toEqual([
      ['a:x', 'b:x'],
      ['a:y', 'b:y'],
    ]);
  });

  it('has a rubric judged by one model, whichever is on trial, and fails a slow run', async () => {
    const model = await modelThat(async (text, name) => {
      if (text === 'slow') await new Promise((resolve) => setTimeout(resolve, 5));
      return text.startsWith('"') ? JSON.stringify({ pass: text === '"kind"', reason: `${name} objects.` }) : text;
    });
    const id = await draftWith(suite.api, asking(model), [
      { input: { message: 'kind' }, expect: { rubric: 'Is kind' } },
      { input: { message: 'rude' }, expect: { rubric: 'Is kind' } },
      { input: { message: 'slow' }, expect: { maxSeconds: 0.001 } },
    ]);
    const { reasons } = await tried(suite.api, id, { model: { ...model.config, model: 'b' } });
    expect(reasons).toEqual([[], ['a objects.'], [expect.stringContaining('may take 0.001 s')]]);
    const { items } = await suite.api.ok('GET', `/runs?workflowId=${id}&trigger=trial`);
    expect(items).toHaveLength(5);
    expect((await suite.api.ok('PUT', `/caps/${id}`, { usd: 1 })).used.usd).toBe(0.03);
  });

  it('stops at a cap, and can be cancelled', async () => {
    const api = await suite.app.workspace();
    let gate;
    const model = await modelThat(() => gate ?? 'Hello');
    const id = await draftWith(
      api,
      withModel(node('ask', 'ai-prompt', { prompt: 'Hi' }), priced(model, { maxTokens: 5 })),
      [],
    );
    await addSheet(api, id, numbered(40));
    await api.ok('PUT', `/caps/${id}`, { usd: 0.2 });
    const capped = await tried(api, id);
    expect(capped).toMatchObject({ status: 'stopped', error: expect.stringContaining('cap') });
    expect((await api.ok('GET', '/usage')).costUsd).toBeLessThanOrEqual(0.2);

    await api.ok('PUT', `/caps/${id}`, { usd: 100 });
    gate = latch();
    const trial = await api.ok('POST', `/workflows/${id}/trials`, { model: priced(model, { model: 'b' }) });
    await until(() => model.requests.filter((request) => request.model === 'b').length === 8, 'the first runs');
    await api.ok('POST', `/trials/${trial.id}/cancel`);
    const { status, results } = await ended(api, trial);
    expect([status, results.filter(({ runId }) => runId).length]).toEqual(['cancelled', 8]);
    expect((await api.settled({ id: results[0].runId })).status).toBe('cancelled');
    gate.open('Hello');
  });

  it('runs each case once, although a second process is at the same rows', async () => {
    const api = await suite.app.workspace();
    const model = await modelThat((text) => text);
    const id = await draftWith(api, asking(model), []);
    await addSheet(api, id, numbered(40));
    const { runtime, services, platform } = suite.app.server;
    const second = new Trials(runtime, services, platform);
    onTestFinished(() => second.stop());
    const trial = await api.ok('POST', `/workflows/${id}/trials`, {});
    void second.look();
    expect(await ended(api, trial)).toMatchObject({ done: 40, passed: 40, costUsd: 0.6 });
    expect([model.requests.length, (await api.ok('GET', '/usage')).runs]).toEqual([40, 40]);
  });

  it.each([
    ['Total,,12.5', { added: 1, totalLeftOut: true }],
    ['Grand total:,,=SUM(C2:C2)', { added: 1, totalLeftOut: true }],
    ['Total,Your total is 5,3', { added: 2 }],
    ['Total,,3\nBye,,3', { added: 3 }],
  ])('tells from a case a last row of sums, in a sheet that ends %j', async (end, result) => {
    const id = await draftWith(suite.api, line([say('say', 'Hi')]), []);
    const { body } = await addSheet(suite.api, id, `Message,Contains,Max seconds\nHello,Hi,3\n${end}\n`);
    expect(body).toEqual({ ...result, inputs: ['message'] });
  });

  it('lets a draft be published only on a result for that draft and those cases', async () => {
    const { api } = suite;
    const id = await draftWith(api, line([say('say', 'Hello')]), []);
    const publish = async () => (await api.request('POST', `/workflows/${id}/publish`)).body.error?.message;
    const add = (expected) => api.ok('POST', `/workflows/${id}/test-cases`, { name: 'A', expect: { exact: expected } });
    await api.ok('PUT', `/workflows/${id}/test-set`, { requiredPassRate: 60 });
    expect(await publish()).toContain('there are none');
    await add('Hello');
    const wrong = await add('Bye');
    await tried(api, id);
    expect(await publish()).toContain('1 of 2 did (50%)');

    await api.ok('PUT', `/test-cases/${wrong.id}`, { name: 'A' });
    expect(await publish()).toContain('have not been run');
    await tried(api, id);
    await api.ok('PUT', `/workflows/${id}`, line([say('say', 'Hi')]));
    expect(await publish()).toContain('have not been run');
    await api.ok('PUT', `/workflows/${id}`, line([{ ...say('say', 'Hello'), position: { x: 9, y: 9 } }]));
    expect(await publish()).toBeUndefined();

    const pinned = { ...say('say', 'Hi'), pin: { output: { text: 'Hello' } } };
    await api.ok('PUT', `/workflows/${id}`, line([pinned]));
    await tried(api, id, { version: 1 });
    expect(await publish()).toContain('have not been run');
    await tried(api, id);
    expect(await publish()).toContain('1 of 2 did');
  });

  it('asks for a new trial when a variable or a sub-workflow that the draft uses has changed', async () => {
    const api = await suite.app.workspace();
    const put = (name, value) => api.ok('PUT', `/variables/${name}`, { type: 'text', value });
    await put('WORD', 'Hello');
    const inner = await api.publish(line([say('say', '${variable.WORD}')]));
    const id = await draftWith(api, line([node('sub', 'call-workflow', { workflow: inner })]), [{}]);
    await api.ok('PUT', `/workflows/${id}/test-set`, { requiredPassRate: 100 });
    const refusal = async () => (await api.request('POST', `/workflows/${id}/publish`)).body.error?.code;
    await tried(api, id);
    await put('WORD', 'Bye');
    expect(await refusal()).toBe('TESTS_NOT_PASSED');
    await tried(api, id);
    await api.ok('PUT', `/workflows/${inner}`, line([say('say', 'Other')]));
    await api.ok('POST', `/workflows/${inner}/publish`);
    expect(await refusal()).toBe('TESTS_NOT_PASSED');
    await tried(api, id);
    await put('WORD', 'Unused now');
    expect(await refusal()).toBeUndefined();
  });

  it('quotes a real run no longer than that run is kept', async () => {
    const { api, app } = suite;
    const id = await api.publish(line([say('say', '{{ begin.message }}')]));
    const old = await api.run(id, { message: 'Private' });
    await api.run(id, { message: 'Recent' });
    const trial = await replayed(api, id);
    const { platform } = app.server;
    const backdate = { sql: 'UPDATE "Run" SET "createdAt" = ?, "endedAt" = ? WHERE "id" = ?' };
    await platform.database.sql.transact([{ ...backdate, params: [new Date(1), new Date(1), old.id] }]);
    await prune({ ...platform, settings: { ...platform.settings, keepRunsDays: 30 } });
    const { results } = await ended(api, trial);
    expect(results).toMatchObject([{ status: 'passed' }, { name: 'Recent', before: 'Recent' }]);
    expect(JSON.stringify(results)).not.toContain('Private');
  });

  it('reads a sheet by the types of the inputs, and adds nothing from one with a wrong row', async () => {
    const { api } = suite;
    const variables = [
      { name: 'name', type: 'text' },
      { name: 'count', type: 'number' },
    ];
    const id = await draftWith(api, line([say('say', 'Hi')], { variables }), []);
    const refused = await addSheet(api, id, 'name;count\nAda;2\nBo;1,500\n');
    expect(refused.body.error.message).toContain('Case 2, column "count": "1,500" is not a plain number');
    expect((await addSheet(api, id, 'name,count\nAda,2\n,2\n')).body.error.message).toContain(
      'Case 2: "name" is required',
    );
    expect((await addSheet(api, id, 'name;count\nAda;1,5\nBo;1.200\n')).body.error.message).toContain('may group');
    expect((await addSheet(api, id, 'name,regex\nAda,(\n')).body.error.message).toContain('Case 1, expect.regex');
    expect((await addSheet(api, id, new Uint8Array([0x50, 0x4b, 3, 4, 0, 0]))).status).toBe(400);

    const sheet = 'Case;Name;Count;Contains;Max seconds;Approvals\r\nFirst;007;2;"a\r\nb";1,5;Approve\r\n';
    expect((await addSheet(api, id, sheet)).body).toEqual({ added: 1, inputs: ['name', 'count'] });
    expect((await api.ok('GET', `/workflows/${id}/test-cases`)).items).toMatchObject([
      {
        name: 'First',
        input: { name: '007', count: 2 },
        expect: { contains: ['a', 'b'], maxSeconds: 1.5 },
        approvals: [{ step: '*', decision: 'approve' }],
      },
    ]);
    await api.ok('PUT', `/workflows/${id}`, line([say('say', 'Hi')]));
    expect((await addSheet(api, id, numbered(5000))).body.error.code).toBe('LIMIT_EXCEEDED');
  });
});
