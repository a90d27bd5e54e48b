// Workflow files, imports, expressions and code.
import assert from 'node:assert/strict';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { flow, line, node, set } from '@/tests/support/flows';
import { type Cases, heldBy, many, refused, text } from './case';
import { formOf, type Rig } from './rig';

const DIFY =
  'kind: app\napp: {name: A, mode: workflow}\nworkflow: {graph: {nodes: [{id: s, data: {type: start}}], edges: []}}\n';
const bring = (content: string, { api }: Rig) => api.ok('POST', '/imports', formOf([['flow', content]]));
const yaml = (refusal: RegExp, rest: (size: number) => string, under: number, over?: number) =>
  refused(refusal, (size, rig) => bring(DIFY + rest(size), rig), { under, over });
const gives = async (rig: Rig, file: WorkflowFile, expected: unknown, input?: unknown) =>
  assert.deepEqual(await rig.run(file, input), expected);
const withNotes = (count: number, length: number, { api }: Rig) => {
  const box = { position: { x: 0, y: 0 }, size: { width: 1, height: 1 } };
  return api.publish(line([], { notes: many(count, (n) => ({ id: `n${n}`, text: text(length), ...box })) }));
};

export const workflows: Cases = {
  workflowBytes: refused(/TOO_LARGE.*4 MiB/, (size, rig) => {
    const dense = many(Math.floor(size / 10_003), () => '{{$json.a}}'.repeat(150).padEnd(10_000));
    return gives(rig, line([set('a', dense), set('b', '{{ a.length }}')]), dense.length, { a: 1 });
  }),
  importBytes: refused(/TOO_LARGE.*16 MiB/, (size, rig) => bring(JSON.stringify(line([])).padEnd(size), rig)),
  importSeconds: heldBy('tests/documents/pool.test.ts', 'a file that takes too long is given up'),
  yamlBytes: yaml(/more than 4 MiB/, (size) => `x: ${text(size)}`, LIMITS.yamlBytes - 1024, LIMITS.yamlBytes * 3),
  yamlLines: yaml(/100,000 lines/, (size) => `x:\n${'- a\n'.repeat(size)}`, LIMITS.yamlLines - 10),
  yamlMarks: yaml(/800,000 words/, (size) => `x: [${'a,'.repeat(size / 3)}]`, LIMITS.yamlMarks - 200),
  yamlAliases: yaml(/2,000 anchors/, (size) => `x: &a 1\ny: [${'*a,'.repeat(size)}]`, LIMITS.yamlAliases - 2),
  nodes: refused(/nodes: .*1000/, (size, rig) =>
    gives(rig, line(many(size - 1, (n) => set(`s${n}`, { n: '{{ (state.n ?? 0) + 1 }}' }))), { n: size - 1 }),
  ),
  edges: refused(/edges: .*5000/, (size, rig) => {
    const chain = line(many(500, (n) => set(`s${n}`, n)));
    const skips = many(size - 500, (n) => ({ from: `s${n % 400}`, to: `s${(n % 400) + 2 + Math.floor(n / 400)}` }));
    return gives(rig, { ...chain, edges: [...chain.edges, ...skips] }, 499);
  }),
  triggers: refused(/at most 20 triggers/, (size, { api }) =>
    api.publish(
      flow(
        many(size - 1, (n) => node(`t${n}`, 'webhook')),
        '',
      ),
    ),
  ),
  errorEdges: refused(/At most 4 edges/, async (size, { run }) => {
    const nodes = [set('a', '{{ $json.none }}', { onError: { then: 'route' } }), ...many(size, (n) => set(`e${n}`, n))];
    assert.equal(
      Object.keys(await run(flow(nodes, `begin>a ${many(size, (n) => `a.error>e${n}`).join(' ')}`))).length,
      size,
    );
  }),
  loopDepth: refused(/nest at most 10/, (size, { run }) => {
    const loops = many(size, (n) => node(`l${n}`, 'for-each', { items: [1, 2] }, n > 0 ? { parent: `l${n - 1}` } : {}));
    return run(flow([...loops, set('a', 1, { parent: `l${size - 1}` })], 'begin>l0'));
  }),
  retryPasses: refused(/maxPasses: .*100/, async (size, { serve, run }) => {
    let passes = 0;
    const nodes = [
      node('a', 'http', { url: serve(() => ++passes) }),
      node('b', 'condition', { when: `a.body == ${size}` }),
    ];
    assert.equal((await run(flow(nodes, `begin>a a>b b.false>a*${size}`))).body, size);
  }),
  checkingWork: refused(
    /TOO_COMPLEX/,
    (size, { run }) => {
      const names = many(Math.floor(size / 500_000), (n) => `state.a${n}`);
      return run(line(many(LIMITS.nodes - 1, (n) => set(`s${n}`, `{{ [${names}] }}`))));
    },
    { under: LIMITS.checkingWork - 1, over: LIMITS.checkingWork * 50 },
  ),
  notes: refused(/notes: .*200/, (size, rig) => withNotes(size, 10, rig)),
  noteCharacters: refused(/text: .*10000/, (size, rig) => withNotes(1, size, rig)),

  expressionCharacters: refused(/at most 10000 characters/, (size, rig) =>
    gives(rig, line([set('a', `{{"${text(size - 2)}"}}`)]), text(size - 2)),
  ),
  expressionDepth: refused(/at most 100 levels/, (size, rig) =>
    gives(rig, line([set('a', `{{${many(size, () => 1).join('+')}}}`)]), size),
  ),
  expressionsPerText: refused(/at most 1000 expressions/, (size, rig) =>
    gives(rig, line([set('a', '{{"x"}}'.repeat(size))]), text(size)),
  ),
  expressionWork: refused(
    /EXPRESSION_TOO_COSTLY/,
    (size, rig) =>
      gives(
        rig,
        line([set('a', '{{ $json.some(a => $json.includes(-1)) }}')]),
        false,
        many(Math.floor(Math.sqrt(size)), (n) => n),
      ),
    { under: LIMITS.expressionWork * 0.98, over: LIMITS.expressionWork * 1000 },
  ),
  patternCharacters: refused(/longer than 2000/, async (size, { step }) => {
    const schema = { pattern: 'x?'.repeat(size / 2) };
    assert.deepEqual((await step('validate-json', { schema }, text(1000))).errors, []);
  }),
  codeSeconds: refused(/Time limit: .*60/, (size, { step }) =>
    step('code', { code: 'return 1', timeoutSeconds: size }),
  ),
  codeMemoryBytes: refused(
    /more than 128 MiB of memory/,
    (size, { step }) => step('code', { code: `return new Uint8Array(${size}).fill(1).length` }),
    { under: LIMITS.codeMemoryBytes * 0.9375 },
  ),
  consoleCharacters: heldBy('lib/platform/sandbox/sandbox.test.ts', 'keeps a bounded amount of console output'),
  guardedCharacters: refused(
    /reads up to 4,000,000/,
    (size, { step }) => step('guardrail', { injection: 'block' }, { text: 'Call 555 a@b.co '.repeat(size / 16) }),
    { over: LIMITS.guardedCharacters * 3 },
  ),
  repairedCharacters: refused(/longer than the 250,000/, (size, { step }) =>
    step('output-parser', {}, { text: `[${'{"note":"Sent on time",},'.repeat(size / 25 - 1)}]` }),
  ),
};
