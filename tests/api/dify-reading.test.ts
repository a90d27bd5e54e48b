import { describe, expect, it } from 'vitest';
import { compileTemplate } from '@/lib/expression';
import { compile } from '@/lib/graph/compile';
import { importWorkflow } from '@/lib/importers';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import { answer, app, chatflow, end, llm, script, start, template } from '../support/dify';

const bring = (yaml) =>
  importWorkflow(new TextEncoder().encode(yaml), { catalogue, defaultModel: null, credentials: new Set() });
const problemsOf = (file) => compile(file, catalogue).problems.map(({ node, code }) => `${node} ${code}`);
const refusal = (code, message) => expect.objectContaining({ code, message: expect.stringMatching(message) });

describe('Jinja', () => {
  const given = {
    word: ' Mill ',
    n: 3,
    yes: true,
    nothing: null,
    words: ['a', 'b'],
    rows: [
      { name: 'x', ok: true, tags: [] },
      { name: 'y', ok: null, tags: ['t'] },
    ],
    map: { k: 1 },
    empty: [],
  };
  const types = {
    word: 'string',
    n: 'number',
    yes: 'boolean',
    nothing: 'string',
    words: 'array[string]',
    rows: 'array[object]',
    map: 'object',
    empty: 'array[string]',
  };
  const paths = Object.fromEntries(Object.keys(given).map((name) => [name, `given.${name}`]));
  const translated = (jinja) => bring(app({ s: start(), given: script('', {}, types), t: template(jinja, paths) }));
  const none = () => () => 'leak';
  const bindings = { path: () => ({ read: () => given, length: 1 }), variable: none, credential: none };

  // The texts on the right are what Jinja 3.1 gives.
  it.each([
    ['Hi {{ word }}!\n', 'Hi  Mill !'],
    ['a\r\nb\n\n', 'a\nb\n'],
    ['{{ n }} {{ yes }} {{ nothing }} [{{ unknown }}]', '3 True None []'],
    ['{{ word | trim | upper }}{{ word.lower() }}', 'MILL mill '],
    ['{{ words | join("\\n") }} {{ words | length }} {{ words | last }} {{ words[-1] }}', 'a\nb 2 b b'],
    ['{% for w in words %}{{ loop.index }}.{{ w }}{% if not loop.last %}, {% endif %}{% endfor %}', '1.a, 2.b'],
    ['{% for w in empty %}x{% else %}none{% endfor %}', 'none'],
    [
      '{% for r in rows %}{{ r.name }}:{{ r.ok }}:{{ r.gone }}:{% for t in r.tags %}{{ r["name"] ~ t }}{% endfor %};{% endfor %}',
      'x:True::;y:None::yt;',
    ],
    ['{% for k, v in map.items() %}{{ k }}={{ v }}{% endfor %}{% for k in map %}{{ k }}{% endfor %}', 'k=1k'],
    ['{% if empty %}a{% elif rows[0].tags %}b{% elif n > 2 and "il" in word %}c{% else %}d{% endif %}', 'c'],
    ['a  {%- if yes -%}  b  {%- endif %}  {#- note -#}  c', 'abc'],
    [
      '{{ nothing | default("d") }} {{ nothing | default("d", true) }} {{ unknown | d("u") }} {{ nothing or "o" }}',
      'None d u o',
    ],
    ['{% set twice = n * 2 %}{{ twice - 1 if twice is defined else 0 }}{{ "x" if nothing is not none }}', '5'],
    ['{{ word | replace("l", "$&") }}', ' Mi$&$& '],
    ['{% raw %}{{ n }}{% endraw %} {"a": {"b": {{ n }}}} {{ "}}" }}', '{{ n }} {"a": {"b": 3}} }}'],
    ['{{ "c" not in words }} {{ "k" in map }} {{ rows[1].name == "y" }}', 'True True True'],
    ['[{{ map[0] }}{{ rows[0][0] }}] {{ rows[1].tags[0] }} {{ rows[1].name[-1] }}', '[] t y'],
    ['${credential.KEY} ${# #}{variable.X}', '${credential.KEY} ${variable.X}'],
  ])('fills %j as Jinja does', (jinja, expected) => {
    const { file, report } = translated(jinja);
    expect(report.unsupported).toEqual([]);
    expect(compileTemplate(file.nodes.find(({ id }) => id === 't').config.values.output, bindings)(null)).toBe(
      expected,
    );
  });

  it('remarks on an escape in its text, which versions of Dify read differently', () => {
    const remarksOn = (jinja) => translated(jinja).report.remarks.filter(({ node }) => node === 't');
    expect([remarksOn('a\\nb').length, remarksOn('{{ "a\\nb" }}').length]).toEqual([1, 0]);
  });

  it.each([
    '{{ words }}',
    '{{ n / 2 }}',
    '{{ word * n }}',
    '{{ words | sort }}',
    '{{ words | join(d=",") }}',
    '{{ word[1:] }}',
    '{{ range(3) }}',
    '{{ rows == words }}',
    '{% for w in words if w %}{% endfor %}',
    '{% if yes %}{% set a = 1 %}{% endif %}',
    '{% macro m() %}{% endmacro %}',
    '{% if yes %}',
    '{{ n',
    `{% set a = word %}${'{% set a = a ~ a %}'.repeat(40)}`,
  ])('makes a placeholder of %j', (jinja) => {
    expect(translated(jinja).report.unsupported).toEqual([{ node: 't', reason: expect.stringContaining('Jinja') }]);
  });
});

describe('what is not translated', () => {
  const secrets = { environment_variables: [{ name: 'KEY', value_type: 'secret', value: '' }] };
  const request = { type: 'http-request', method: 'get', url: 'https://example.com/' };

  it.each([
    [/Python/, { ...script('def main(): pass', {}, {}), code_language: 'python3' }],
    [/require/, script('require("fs")', {}, {})],
    [/runs only in Dify/, { type: 'tool', provider_name: 'time', tool_name: 'now' }],
    [/no counterpart of the node "constructor"/, { type: 'constructor' }],
    [/secret KEY/, llm([['user', '{{#env.KEY#}}']])],
    [/gone.text/, llm([['user', '{{#gone.text#}}']])],
    [/sys.dialogue_count/, llm([['user', '{{#sys.dialogue_count#}}']])],
    [/memory and JSON/, llm([], { memory: {}, structured_output_enabled: true, structured_output: { schema: {} } })],
    [/setting model/, llm([], { model: null })],
    [/reads its status/, request],
    [/metadata/, { type: 'knowledge-retrieval', metadata_filtering_mode: 'manual' }],
  ])('is a placeholder that later nodes can read: %s', (reason, data) => {
    const { file, report } = bring(
      chatflow({ s: start(), x: data, a: answer('{{#x.status_code#}}') }, undefined, secrets),
    );
    expect(report.unsupported).toEqual([{ node: 'x', reason: expect.stringMatching(reason) }]);
    expect(file.nodes.find(({ id }) => id === 'x').config.original).toMatchObject(data);
    expect(problemsOf(file)).toEqual(['x NOT_TRANSLATED']);
  });

  it('reports each node of a loop, and those that never ran', () => {
    const nodes = {
      s: start(),
      l: { type: 'loop', start_node_id: 'i' },
      i: { ...template('i'), loop_id: 'l' },
      stray: template(''),
      e: end({}),
    };
    expect(
      bring(app(nodes, 's>l l>e'))
        .report.unsupported.map(({ node }) => node)
        .sort(),
    ).toEqual(['i', 'l', 'stray']);
  });

  it('names the credential that a secret with no value needs', () => {
    const { file, report } = bring(
      app({ s: start(), x: { ...request, headers: 'X-Key:{{#env.KEY#}}' } }, undefined, secrets),
    );
    expect(file.nodes[1].config.headers).toEqual({ 'X-Key': '${credential.MILL_KEY}' });
    expect(report.remarks).toContainEqual({ text: expect.stringContaining('Add it to Credentials as MILL_KEY') });
  });
});

describe('the file', () => {
  const whole = app({ s: start({ n: 'number' }), t: template('1e3'), e: end({ y: 't.output' }) });

  it('keeps its notes and its greeting', () => {
    const text = JSON.stringify({ root: { children: [{ children: [{ text: 'Mind ' }, { text: 'the wheel' }] }] } });
    const features = { opening_statement: 'Welcome', suggested_questions: ['Why?'] };
    const { file } = bring(chatflow({ s: start(), a: answer('Hi'), n: { text, theme: 'blue' } }, 's>a', { features }));
    expect(file.notes).toMatchObject([{ text: 'Mind the wheel', colour: 'blue' }]);
    expect(file.nodes[0]).toMatchObject({ type: 'web-chat', config: { greeting: 'Welcome', starters: ['Why?'] } });
  });

  it('is read as Python wrote it, with aliases and any line ends', () => {
    const written = whole.replace('"1e3"', '1e3').replace('title: t', 'title: &t t').replace('id: t\n', 'id: *t\n');
    expect(bring(written.replaceAll('\n', '\r\n')).file).toEqual(bring(whole).file);
  });

  it('may have as many nodes as a workflow', () => {
    const chain = Array.from({ length: LIMITS.nodes - 2 }, (_, n) => [
      `t${n}`,
      template('{{ a }}', { a: n ? `t${n - 1}.output` : 's.n' }),
    ]);
    const { file } = bring(app({ s: start({ n: 'number' }), ...Object.fromEntries(chain), e: end({}) }));
    expect([file.nodes.length, problemsOf(file)]).toEqual([LIMITS.nodes, []]);
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join('\n');
  it.each([
    ['has a wrong indent', 'app:\n  mode: workflow\n name: x\n', 'DAMAGED_FILE', /line 3/],
    [
      'is cut off between nodes',
      whole.slice(0, whole.lastIndexOf('      - data:')),
      'DAMAGED_FILE',
      /breaks off before node e/,
    ],
    ['is cut off in a node', whole.slice(0, whole.lastIndexOf('id: e')), 'DAMAGED_FILE', /nodes\[2\].id/],
    ['has a cycle', app({ s: start(), a: template(''), b: template('') }, 's>a a>b b>a'), 'DAMAGED_FILE', /circle/],
    ['holds two apps', `${whole}---\n${whole}`, 'DAMAGED_FILE', /second document/],
    ['is too deep', `app:\n  a: ${'['.repeat(100_000)}`, 'DAMAGED_FILE', /line 2.*nested/],
    ['multiplies its aliases', `app: &a0 x\n${laughs}`, 'DAMAGED_FILE', /alias/],
    ['holds itself', 'app: &a [*a]', 'NESTING_TOO_DEEP', /nested/],
    ['has too many lines', `app:\n${'- a\n'.repeat(LIMITS.yamlLines)}`, 'FILE_TOO_LARGE', /lines/],
    ['is too large', `app: ${'a'.repeat(LIMITS.yamlBytes)}`, 'FILE_TOO_LARGE', /4 MiB/],
    ['is other YAML', 'kind: Pod', 'UNKNOWN_FORMAT', /a Dify app/],
  ])('is refused if it %s', (_, yaml, code, message) => {
    expect(() => bring(yaml)).toThrow(refusal(code, message));
  });
});
