import { expect, it } from 'vitest';
import { agent, callsOnce } from '../support/agent';
import { describeOnSqlite } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { flow, line, node, set, withModel } from '../support/flows';
import { sendJson, serve } from '../support/loopback';
import { refusal, useApp } from './suite';

const start = (...variables) => ({ type: 'start', config: { variables } });
const call = (url, more = {}) => ({ type: 'apiCall', config: { url, method: 'GET', headers: [], ...more } });
const instruct = (instruction, more = {}) => ({ type: 'llmInstruction', config: { instruction, ...more } });
const answering = (body) => serve((_, response) => sendJson(response, body));

describeOnSqlite('AnythingLLM flows', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  function upload(document) {
    const form = new FormData();
    form.set('file', new File([JSON.stringify(document)], 'flow.json'));
    return suite.api.request('POST', '/imports', form);
  }
  const bring = async (steps, more = {}) =>
    (await upload({ name: 'Report', description: 'Reports', steps, ...more })).body;
  const fileOf = async ({ workflowId }) => (await suite.api.ok('GET', `/workflows/${workflowId}`)).file;
  async function run({ workflowId }, input = {}) {
    await suite.api.ok('POST', `/workflows/${workflowId}/publish`);
    return suite.api.run(workflowId, input);
  }
  async function echoingModel() {
    const model = await fakeCompletions(({ messages }) => ({ say: messages.at(-1).content }));
    await suite.api.ok('PUT', '/workspace/default-model', { model: model.config });
  }

  it('keeps the meaning of paths, defaults, forms and variables that are set twice', async () => {
    await echoingModel();
    const [lookup, target] = [await answering({ b: [{ 'c-d': 'A "quoted" & odd' }] }), await answering({ ok: true })];
    const imported = await bring([
      start({ name: 'the topic', value: 'mills' }, { name: 'count' }, { name: '', value: '' }),
      call(`${lookup.url}?q=\${the topic}`, { responseVariable: 'a' }),
      instruct('{"title": 1, "n": {{ count }}}', { resultVariable: 'state' }),
      call(target.url, {
        method: 'POST',
        bodyType: 'json',
        body: `{"t": "\${a.b[0]['c-d']}", "made": \${state}}`,
        responseVariable: 'a',
      }),
      call(target.url, {
        method: 'PUT',
        bodyType: 'form',
        formData: [{ key: 'k', value: '${a.ok}' }, { key: 'k', value: '&' }, { key: '' }],
      }),
    ]);
    const { output } = await run(imported, { count: '2' });
    expect(lookup.calls[0].url).toBe('/?q=mills');
    expect(target.calls.map(({ text }) => text)).toEqual([
      '{"t": "A \\"quoted\\" & odd", "made": {"title":1,"n":2}}',
      'k=true&k=%26',
    ]);
    expect(output).toEqual({ a: { ok: true }, state: '{"title": 1, "n": 2}', call_3: { ok: true } });
    expect((await fileOf(imported)).nodes.every(({ position }) => position)).toBe(true);
  });

  it('ends at a direct output, on any step', async () => {
    await echoingModel();
    const unreached = await answering({});
    const begin = start({ name: 'topic', value: 'mills' });
    expect(
      (await run(await bring([begin, instruct('On ${topic}', { directOutput: true }), call(unreached.url)]))).output,
    ).toBe('On mills');
    begin.config.directOutput = true;
    expect((await run(await bring([begin, call(unreached.url)]))).output).toEqual({ topic: 'mills' });
    expect(unreached.calls).toEqual([]);
  });

  it('is a tool of agents once it is published, unless it was not active', async () => {
    const page = await serve((_, response) =>
      response.setHeader('content-type', 'text/html').end('<p>Water wheels</p>'),
    );
    const steps = [start({ name: 'url', description: 'The page' }), { type: 'webScraping', config: { url: '${url}' } }];
    for (const [name, active] of [
      ['Read Page', true],
      ['Retired', false],
    ])
      await run(await bring(steps, { name, active }), { url: page.url });
    const model = await callsOnce(['read_page', { url: page.url }]);
    const { output } = await suite.api.runOnce(withModel(agent({ useActiveWorkflows: true }), model.config));
    expect(output.reply).toBe('GOT:Water wheels');
    expect(model.requests[0].tools.map((tool) => tool.function.name)).not.toContain('retired');
  });

  it('moves secrets to the vault, limited to their hosts, and lets no file name one that is there', async () => {
    await suite.api.ok('PUT', '/credentials/OURS', { type: 'secret', value: 'not-for-strangers' });
    const target = await answering({});
    const headers = [
      { key: 'Authorization', value: 'Bearer ${api_token}' },
      { key: 'X-Api-Key', value: 'k-0123456789abcdef' },
      { key: 'X-Pasted-Token', value: 'k-0123456789abcdef ' },
      { key: 'X-Other-Token', value: 'Bearer p-0123456789 ' },
    ];
    const steps = [
      start({ name: 'api_token', value: 't-0123456789' }),
      call(target.url, { method: 'POST', headers, bodyType: 'text', body: '${credential.OURS} {{{' }),
    ];
    const [imported, again] = [await bring(steps), await bring(steps)];
    expect(JSON.stringify(await fileOf(imported))).not.toContain('0123456789');
    expect(new Set([...imported.report.credentials, ...again.report.credentials]).size).toBe(6);
    expect((await suite.api.ok('GET', '/credentials')).items.at(-1).hosts).toEqual([`127.0.0.1:${target.port}`]);
    await run(imported);
    expect(target.calls[0]).toMatchObject({
      text: '${credential.OURS} {{{',
      headers: { authorization: 'Bearer t-0123456789', 'x-api-key': 'k-0123456789abcdef' },
    });
  });

  it('keeps a step that it cannot translate, which blocks publishing', async () => {
    const imported = await bring([
      start(),
      { type: 'code', config: { code: 'print(1)', password: 'hunter2-hunter2', resultVariable: 'out' } },
      call('https://example.com/${out}'),
    ]);
    expect(imported.report).toMatchObject({
      source: 'AnythingLLM',
      unsupported: [{ node: 'code' }],
      credentials: ['REPORT_CODE_PASSWORD'],
    });
    expect((await fileOf(imported)).nodes[1].config.original.config).toMatchObject({
      code: 'print(1)',
      password: '[vault:REPORT_CODE_PASSWORD]',
    });
    const { body } = await suite.api.request('POST', `/workflows/${imported.workflowId}/publish`);
    expect(body.error.problems).toMatchObject([{ code: 'NOT_TRANSLATED', node: 'code' }]);
  });

  it('creates nothing of a damaged flow', async () => {
    const count = async () => [
      (await suite.api.ok('GET', '/workflows')).items.length,
      (await suite.api.ok('GET', '/credentials')).items.length,
    ];
    const before = await count();
    expect(await upload({ steps: [start(), { type: 'apiCall', config: { headers: 'none' } }] })).toMatchObject(
      refusal(422, 'DAMAGED_FILE', { field: 'steps[1].config.headers' }),
    );
    expect(
      (
        await upload({
          steps: [start({ name: 'password', value: 'hunter2-hunter2' }), instruct('Say. '.repeat(1_000_000))],
        })
      ).status,
    ).toBe(413);
    expect(await count()).toEqual(before);
  });

  it('exports what it imported, and says why another workflow does not fit', async () => {
    const steps = [
      start({ name: 'topic', value: 'mills' }),
      call('https://example.com/?q=${topic}', {
        responseVariable: 'found',
        headers: [{ key: 'Accept', value: 'text/plain' }],
      }),
      instruct("Sum up ${found.items[0]['c-d']} {{", { resultVariable: 'summary' }),
      call('https://example.com', { method: 'POST', bodyType: 'json', body: '{"made": ${summary}}' }),
    ];
    const exporting = (id) => suite.api.request('GET', `/workflows/${id}/export/anythingllm`);
    expect((await exporting((await bring(steps)).workflowId)).body).toMatchObject({
      name: 'Report',
      active: true,
      steps,
    });

    const get = (id, more?) => node(id, 'http', { url: 'https://example.com', ...more });
    const misfits = [
      [line([set('values', {})]), /no step like "values"/],
      [flow([get('a'), get('b')], 'begin>a begin>b'), /no branch/],
      [line([get('a'), get('b', { url: 'https://example.com/{{ a.status + 1 }}' })]), /only variables/],
      [line([get('a', { timeoutSeconds: 5 })]), /Time limit/],
    ];
    for (const [file, reason] of misfits) {
      expect(await exporting((await suite.api.ok('POST', '/workflows', file)).id)).toMatchObject(
        refusal(409, 'DOES_NOT_FIT', { message: expect.stringMatching(reason) }),
      );
    }
  });
});
