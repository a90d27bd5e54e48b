import OpenAI from 'openai';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { inserting } from '../knowledge/stores';
import { describeOnSqlite } from '../support/database';
import { answer, app, at, chatflow, end, llm, MODEL, named, script, start, template } from '../support/dify';
import { sendJson, serve } from '../support/loopback';
import { scripted, useImports } from './dify-suite';

const rule = (case_id, ...tests) => ({
  case_id,
  logical_operator: 'and',
  conditions: tests.map(([path, comparison_operator, value]) => ({
    variable_selector: at(path),
    comparison_operator,
    value,
  })),
});
const request = (url, more = {}) => ({ type: 'http-request', method: 'post', url, ...more });
const json = (value) => ({ body: { type: 'json', data: [{ type: 'text', value }] } });
const memory = { window: { enabled: true, size: 1 }, query_prompt_template: '{{#sys.query#}}' };

describeOnSqlite('Dify apps', (fresh) => {
  const { suite, bring } = useImports(fresh);

  async function upload(name, content) {
    const form = new FormData();
    form.set('file', new File([content], name));
    return (await suite.api.ok('POST', '/files', form)).id;
  }

  it('sends a prompt with its roles, context, Jinja and settings, and reads structured output', async () => {
    const model = await scripted((_, [first]) => (first.content.includes('schema') ? '{"size": 3}' : 'Water.'));
    const { run, report } = await bring(
      app({
        s: start({ topic: 'text-input', wet: 'checkbox' }),
        facts: script('function main() { return { list: ["a", "b"] }; }', {}, { list: 'array[string]' }),
        ask: llm(
          [
            ['system', 'Know {{#context#}}. {{ 1 + 1 }} ${credential.KEY}'],
            ['user', 'Wind?'],
            ['assistant', 'Air.'],
            ['user', '{{#s.topic#}} {{#s.wet#}}'],
          ],
          {
            context: { enabled: true, variable_selector: at('facts.list') },
            model: { ...MODEL, completion_params: { temperature: 0.2, top_p: 1 } },
          },
        ),
        size: llm([], {
          prompt_template: [{ role: 'user', edition_type: 'jinja2', jinja2_text: '{{ said | upper }}' }],
          prompt_config: { jinja2_variables: named({ said: 'ask.text' }) },
          structured_output_enabled: true,
          structured_output: { schema: { type: 'object' } },
        }),
        e: end({ said: 'ask.text', size: 'size.structured_output.size', gone: 'deleted.text' }),
      }),
      model,
    );
    expect(await run({ topic: 'Mills', wet: true })).toEqual({ said: 'Water.', size: 3, gone: null });
    expect(model.heard[0]).toEqual([
      'system: Know a\nb. {{ 1 + 1 }} ${credential.KEY}',
      'user: Wind?',
      'assistant: Air.',
      'user: Mills True',
    ]);
    expect(model.heard[1].at(-1)).toBe('user: WATER.');
    expect(model.requests[0].temperature).toBe(0.2);
    expect(report.remarks).toContainEqual({ node: 'ask', text: expect.stringContaining('top_p') });
  });

  it('shows a picture to a model with vision, and reads documents', async () => {
    const model = await scripted(() => 'A dot.');
    const { run } = await bring(
      app({
        s: start({ photo: 'file', paper: 'file', papers: 'file-list' }),
        look: llm([['user', 'What?']], { vision: { enabled: true, configs: { variable_selector: at('s.photo') } } }),
        one: { type: 'document-extractor', variable_selector: at('s.paper') },
        all: { type: 'document-extractor', variable_selector: at('s.papers') },
        e: end({ one: 'one.text', all: 'all.text' }),
      }),
      model,
    );
    const [a, b] = [await upload('a.txt', 'Wheat'), await upload('b.txt', 'Rye')];
    const photo = await upload('dot.gif', Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=', 'base64'));
    expect(await run({ photo, paper: a, papers: [b, a] })).toEqual({ one: 'Wheat', all: ['Rye', 'Wheat'] });
    expect(JSON.stringify(model.requests[0].messages)).toContain('data:image/gif');
  });

  it('remembers a window of one conversation across branches', async () => {
    const model = await scripted();
    const { say } = await bring(
      chatflow(
        {
          s: start(),
          which: { type: 'if-else', cases: [rule('true', ['sys.query', 'start with', 'a'])] },
          a: llm([['system', 'A']], { memory }),
          b: {
            type: 'agent',
            agent_strategy_provider_name: 'langgenius/agent/agent',
            memory,
            agent_parameters: {
              model: { value: { provider: 'openai', model: 'gpt-4o' } },
              instruction: { value: 'B' },
              query: { type: 'constant', value: '{{#sys.query#}}' },
            },
          },
          said_a: answer('{{#a.text#}}'),
          said_b: answer('{{#b.text#}}'),
        },
        's>which which:true>a which:false>b a>said_a b>said_b',
      ),
      model,
    );
    expect([await say('a1'), await say('b2'), await say('a3'), await say('a4', 'two')]).toEqual([
      '<a1>',
      '<b2>',
      '<a3>',
      '<a4>',
    ]);
    expect(model.heard.slice(1)).toEqual([
      ['system: B', 'user: a1', 'assistant: <a1>', 'user: b2'],
      ['system: A', 'user: b2', 'assistant: <b2>', 'user: a3'],
      ['system: A', 'user: a4'],
    ]);
  });

  it('streams an answer that comes through an aggregator', async () => {
    const nodes = {
      s: start(),
      which: { type: 'if-else', cases: [rule('true', ['sys.query', 'not empty'])] },
      a: llm([['user', 'A long reply']]),
      b: llm([['user', 'B']]),
      one: { type: 'variable-aggregator', output_type: 'string', variables: [at('a.text'), at('b.text')] },
      said: answer('{{#one.output#}}'),
    };
    const { id } = await bring(
      chatflow(nodes, 's>which which:true>a which:false>b a>one b>one one>said'),
      await scripted(),
    );
    const client = new OpenAI({ baseURL: `${suite.app.server.url}/v1`, apiKey: suite.api.apiKey });
    const pieces = [];
    for await (const { choices } of await client.chat.completions.create({
      model: id,
      stream: true,
      messages: [{ role: 'user', content: 'Hi' }],
    }))
      pieces.push(choices[0]?.delta.content ?? '');
    expect(pieces.join('')).toBe('<A long reply>');
    expect(pieces).not.toContain('<A long reply>');
  });

  it('keeps conversation variables for each conversation, and shows nothing where no Answer runs', async () => {
    const change = (name, operation, value) => ({
      variable_selector: ['conversation', name],
      operation,
      value,
      input_type: Array.isArray(value) ? 'variable' : 'constant',
    });
    const yaml = chatflow(
      {
        s: start(),
        keep: {
          type: 'assigner',
          version: '2',
          items: [change('n', '+=', 2), change('n', '*=', 10), change('said', 'append', at('sys.query'))],
        },
        quiet: { type: 'if-else', cases: [rule('true', ['conversation.said', 'contains', 'hush'])] },
        inner: template('Not for the visitor'),
        reset: { type: 'assigner', assigned_variable_selector: at('conversation.said'), write_mode: 'clear' },
        a: answer('{{#conversation.n#}}\n{{#conversation.said#}}'),
      },
      's>keep keep>quiet quiet:false>a quiet:true>reset reset>inner',
      {
        conversation_variables: [
          { name: 'n', value_type: 'integer', value: '1' },
          { name: 'said', value_type: 'array[string]', value: [] },
        ],
      },
    );
    const { say, run } = await bring(yaml);
    expect([await say('a'), await say('b'), await say('c', 'two')]).toEqual(['30\n- a', '320\n- a\n- b', '30\n- c']);
    expect(await run({ message: 'hush', sessionId: 'one' })).toEqual({});
    expect(await say('d')).toBe('32220\n- d');
    expect(await (await bring(yaml)).say('e')).toBe('30\n- e');
  });

  it('takes the first case that holds, and aggregates the branch that ran', async () => {
    const { run } = await bring(
      app(
        {
          s: start({ n: 'number', word: 'text-input' }),
          which: {
            type: 'if-else',
            cases: [
              rule('true', ['s.n', '<', '10'], ['s.word', 'not contains', 'x']),
              rule('c2', ['s.n', '≠', '10']),
              rule('c3', ['s.word', 'is', 'n{{#s.n#}}']),
            ],
          },
          small: template('small'),
          other: template('other'),
          one: {
            type: 'variable-aggregator',
            output_type: 'string',
            variables: [at('small.output'), at('other.output')],
          },
          groups: {
            type: 'variable-aggregator',
            advanced_settings: {
              group_enabled: true,
              groups: [{ group_name: 'G', output_type: 'string', variables: [at('small.output'), at('s.word')] }],
            },
          },
          e: end({ one: 'one.output', group: 'groups.G.output' }),
        },
        's>which which:true>small which:c2>other which:c3>one small>one other>one one>groups groups>e',
      ),
    );
    expect(await run({ n: 9 })).toEqual({ one: 'small', group: 'small' });
    expect(await run({ n: 9, word: 'x' })).toEqual({ one: 'other', group: 'x' });
    expect(await run({ n: 10, word: 'n10' })).toEqual({ one: null, group: 'n10' });
    expect(await run({})).toEqual({});
  });

  it('lets parallel branches finish, and joins what their Ends give', async () => {
    const target = await serve((_, response) => sendJson(response, { a: 1 }));
    const nodes = {
      s: start({ n: 'number' }),
      call: request(target.url),
      quick: end({ n: 's.n' }),
      slow: end({ body: 'call.body' }),
    };
    const { run } = await bring(app(nodes, 's>quick s>call call>slow'));
    expect(await run({ n: 1 })).toEqual({ n: 1, body: '{"a":1}' });
  });

  it.each([
    ['terminated', { code: 'CODE_ERROR' }],
    ['continue-on-error', { all: [1, 0, 3, 2] }],
    ['remove-abnormal-output', { all: [1, 0, 3, 2] }],
  ])('iterates and flattens, in the mode %s', async (error_handle_mode, expected) => {
    const inside = (loop, data) => ({ ...data, iteration_id: loop });
    const iterate = (loop, output) => ({
      type: 'iteration',
      iterator_selector: at('list.all'),
      output_selector: at(output),
      start_node_id: `${loop}0`,
      is_parallel: true,
      error_handle_mode,
    });
    const check = 'function main({ n, i }) { if (n === 2) throw new Error("two"); return { pair: [n, i], n }; }';
    const body = (loop) =>
      inside(loop, script(check, { n: `${loop}.item`, i: `${loop}.index` }, { pair: 'array[number]', n: 'number' }));
    const { run } = await bring(
      app(
        {
          s: start(),
          list: script('const main = () => ({ all: [1, 2, 3] });', {}, { all: 'array[number]' }),
          a: iterate('a', 'a1.pair'),
          a0: inside('a', { type: 'iteration-start' }),
          a1: body('a'),
          b: iterate('b', 'b0.n'),
          b0: body('b'),
          e: end({ all: 'a.output', each: 'b.output' }),
        },
        's>list list>a a0>a1 a>b b>e',
      ),
    );
    const each = { 'continue-on-error': { each: [1, null, 3] }, 'remove-abnormal-output': { each: [1, 3] } }[
      error_handle_mode
    ];
    expect(await run()).toMatchObject({ ...expected, ...each });
  });

  it('classifies, with the first class for what fits none, and extracts with empty values for what is missing', async () => {
    const model = await scripted((last, [{ content }]) =>
      content.startsWith('Classify')
        ? last.includes('refund')
          ? 'Money'
          : 'No idea'
        : '{"order": null, "items": ["a"]}',
    );
    const { run } = await bring(
      app(
        {
          s: start({ q: 'paragraph' }),
          kind: {
            type: 'question-classifier',
            model: MODEL,
            query_variable_selector: at('s.q'),
            classes: [
              { id: '1', name: 'Help' },
              { id: '2', name: 'Money' },
            ],
          },
          pull: {
            type: 'parameter-extractor',
            model: MODEL,
            query: at('s.q'),
            parameters: [
              { name: 'order', type: 'number', required: true },
              { name: 'items', type: 'array[string]' },
              { name: 'how', type: 'select', options: ['card'] },
            ],
          },
          help: end({ kind: 'kind.class_name' }),
          money: end({
            kind: 'kind.class_name',
            order: 'pull.order',
            items: 'pull.items',
            how: 'pull.how',
            ok: 'pull.__is_success',
          }),
        },
        's>kind kind:1>help kind:2>pull pull>money',
      ),
      model,
    );
    expect(await run({ q: 'A refund' })).toEqual({ kind: 'Money', order: 0, items: ['a'], how: '', ok: 0 });
    expect(await run({ q: 'Hello' })).toEqual({ kind: 'Help' });
  });

  it('sends requests as Dify would, with their secrets from the vault', async () => {
    const target = await serve((_, response) => sendJson(response, { ok: true }));
    const form = (type, ...data) => ({ body: { type, data } });
    const { run, file, report } = await bring(
      app(
        {
          s: start({ q: 'paragraph', raw: 'paragraph', paper: 'file' }),
          a: request('{{#env.BASE#}}/a?v=1', {
            params: 'q: {{#s.q#}}\nat:a:b c',
            headers: 'X-Q: {{#s.q#}}',
            authorization: { type: 'api-key', config: { type: 'bearer', api_key: '{{#env.KEY#}}' } },
            ...json('{"quoted": "{{#s.q#}}", "bare": {{#s.q#}}, "raw": {"in": {{#s.raw#}}}}'),
          }),
          b: request(target.url, {
            authorization: { type: 'api-key', config: { type: 'basic', api_key: 'me:pw' } },
            ...json("{'raw': {{#s.raw#}},}"),
          }),
          c: request(target.url, form('x-www-form-urlencoded', { key: 'q', type: 'text', value: '{{#s.q#}}' })),
          e: end({ body: 'a.body' }),
        },
        undefined,
        {
          environment_variables: [
            { name: 'BASE', value_type: 'string', value: target.url },
            { name: 'KEY', value_type: 'secret', value: 'opens-the-mill' },
          ],
        },
      ),
    );
    expect(await run({ q: 'a "b" & c', raw: '[1]' })).toEqual({ body: '{"ok":true}' });
    const [a, b, c] = target.calls;
    expect(a).toMatchObject({
      url: '/a?v=1&q=a%20%22b%22%20%26%20c&at=a%3Ab+c',
      headers: { 'x-q': 'a "b" & c', authorization: 'Bearer opens-the-mill' },
    });
    expect(JSON.parse(a.text)).toEqual({ quoted: 'a "b" & c', bare: 'a "b" & c', raw: { in: [1] } });
    expect([b.headers.authorization, b.text, c.text]).toEqual(['Basic bWU6cHc=', '{"raw":[1]}', 'q=a+%22b%22+%26+c']);
    expect(report.credentials).toHaveLength(2);
    expect(JSON.stringify(file)).not.toMatch(/opens-the-mill|bWU6cHc/);
  });

  it('retries, then takes the fail branch or the default values', async () => {
    const target = await serve((_, response) => sendJson(response, {}, 500));
    const { run } = await bring(
      app(
        {
          s: start(),
          a: request(target.url, {
            method: 'get',
            error_strategy: 'fail-branch',
            retry_config: { retry_enabled: true, max_retries: 1 },
          }),
          b: request(target.url, {
            error_strategy: 'default-value',
            default_value: [
              { key: 'body', type: 'string', value: 'none' },
              { key: 'status_code', type: 'number', value: '0' },
            ],
          }),
          e: end({ a: 'a.body', why: 'a.error_message', b: 'b.body', status: 'b.status_code' }),
        },
        's>a a>e a:fail-branch>b b>e',
      ),
    );
    expect(await run()).toEqual({ a: null, why: expect.stringContaining('500'), b: 'none', status: 0 });
    expect(target.calls.map(({ method }) => method)).toEqual(['GET', 'GET', 'POST']);
  });

  it('gives a model the passages of the store that is chosen', async () => {
    const [model, embedder] = [await scripted(), await fakeEmbedder()];
    const documents = [
      { source: 'terms', text: 'The fee is twelve' },
      { source: 'map', text: 'North of town' },
    ];
    await suite.api.runOnce(inserting(embedder.config), { documents });
    const { say } = await bring(
      chatflow({
        s: start(),
        find: {
          type: 'knowledge-retrieval',
          query_variable_selector: ['s', 'sys.query'],
          multiple_retrieval_config: { top_k: 1 },
        },
        cite: template('{% for one in found %}[{{ one.title }}]{% endfor %}', { found: 'find.result' }),
        ask: llm([['user', '{{#context#}}']], { context: { enabled: true, variable_selector: at('find.result') } }),
        a: answer('{{#ask.text#}} {{#cite.output#}}'),
      }),
      model,
      (node) => (node.type === 'search' ? { ...node, config: { ...node.config, stores: ['docs'] } } : node),
    );
    expect(await say('fee')).toBe('<The fee is twelve> [terms]');
  });

  it('runs a chatbot and a text generator', async () => {
    const model = await scripted();
    const model_config = {
      model: MODEL,
      pre_prompt: 'Speak {{tongue}} {{x}}',
      user_input_form: [{ 'text-input': { variable: 'tongue', default: 'Welsh' } }],
    };
    const plain = (mode) => bring(stringify({ app: { mode, name: 'Plain' }, kind: 'app', model_config }), model);
    const { say } = await plain('chat');
    expect([await say('a'), await say('b')]).toEqual(['<a>', '<b>']);
    expect(model.heard[1]).toEqual(['system: Speak Welsh {{x}}', 'user: a', 'assistant: <a>', 'user: b']);
    expect(await (await plain('completion')).run({ tongue: 'Dutch' })).toEqual({ text: '<Speak Dutch {{x}}>' });
  });
});
