import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import { withoutSecrets } from '@/lib/graph/secrets';
import { workflowFile } from '@/lib/graph/workflow';
import { importWorkflow } from '@/lib/importers';
import { toAnythingLlm } from '@/lib/importers/anythingllm/export';
import { catalogue } from '@/lib/nodes/catalogue';
import { fuzzing } from '@/tests/support/fuzz';
import { base, code, set, split, when, workflow } from '../n8n/files';
import { mutated, torn } from './mutations';
import { ANYTHING_LLM, DIFY, N8N } from './samples';

const RUNS = fuzzing(100);
vi.setConfig({ testTimeout: 300 * RUNS.numRuns });

const REFUSALS = ['DAMAGED_FILE', 'UNKNOWN_FORMAT', 'FILE_TOO_LARGE', 'VALUE_TOO_LARGE'];
const surroundings = { catalogue, defaultModel: { provider: 'ollama', model: 'a' }, credentials: new Set(['KEY']) };
const bring = (document) =>
  importWorkflow(Buffer.isBuffer(document) ? document : Buffer.from(JSON.stringify(document)), surroundings);

function unlessRefused<Result>(codes: string[], attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof MillraceError && codes.includes(error.code))) throw error;
    expect(error.message).toMatch(/\.\)?$/);
    return undefined;
  }
}

function expectDraft({ file, report, credentials }) {
  expect(workflowFile.safeParse(JSON.parse(JSON.stringify(file))).error).toBeUndefined();
  const ids = new Set(file.nodes.map(({ id }) => id));
  expect(ids.size).toBe(file.nodes.length);
  expect(file.edges.filter(({ from, to }) => !ids.has(from) || !ids.has(to))).toEqual([]);
  const kept = file.nodes.filter(({ type }) => type === 'placeholder').map(({ id }) => id);
  expect(report.unsupported.map(({ node }) => node)).toEqual(kept);
  expect(credentials.flatMap(({ hosts }) => hosts)).not.toContain('*');
  expect(compile(file, catalogue).resources.map(({ name }) => name)).not.toContain('KEY');
}

it.each([...ANYTHING_LLM, ...DIFY, ...N8N])('translates the whole of sample %#', (sample) => {
  expect(bring(sample).report.unsupported).toEqual([]);
});

it.each([
  ['an AnythingLLM flow with wrong members', mutated(ANYTHING_LLM)],
  ['a Dify app with wrong members', mutated(DIFY)],
  ['an n8n workflow with wrong members', mutated(N8N)],
  ['torn JSON', torn([...ANYTHING_LLM, ...N8N].map((sample) => JSON.stringify(sample, null, 1)))],
  ['torn YAML', torn(DIFY.map((sample) => stringify(sample)))],
])('refuses %s clearly, or makes a draft of it', (_, files) => {
  const property = fc.property<[unknown]>(files, (document) => {
    const imported = unlessRefused(REFUSALS, () => bring(document));
    if (imported) expectDraft(imported);
  });
  fc.assert(property, RUNS);
});

it.each([
  ['has a member named toString', { format: { toString: 1 }, nodes: [] }, 'toString'],
  [
    'has no room in a label for the name of its secret',
    {
      format: 1,
      name: 'A long name for a workflow',
      nodes: [{ id: 'a', type: 'start', label: `${'a'.repeat(170)} sk-${'aB3'.repeat(8)}` }],
      edges: [],
    },
    'label',
  ],
])('refuses a file that %s', (_, document, words) => {
  expect(() => bring(document)).toThrow(
    expect.objectContaining({ code: 'DAMAGED_FILE', message: expect.stringContaining(words) }),
  );
});

it('reads a file that was copied with its Markdown fence', () => {
  const fenced = (text) => bring(Buffer.from(`\`\`\`text\r\n${text}\r\n\`\`\`\r\n`)).file;
  expect(fenced(stringify(DIFY[0]))).toEqual(bring(DIFY[0]).file);
  expect(fenced(JSON.stringify(N8N[0]))).toEqual(bring(N8N[0]).file);
});

const KINDS: ((name: string) => object)[] = [
  (name) => set(name, { a: '={{ $json.a }}' }),
  (name) => set(name, { a: "={{ $('N0').item.json.a }}" }),
  (name) => set(name, { a: "={{ $('N1').all().length }}" }),
  (name) => set(name, { a: 'x' }, {}, { executeOnce: true }),
  (name) => split(name, 'a'),
  (name) => when(name, [['={{ $json.a }}', 'boolean true']]),
  (name) => code(name, 'return $input.all();'),
  (name) => base(name, 'merge', 3),
  (name) => base(name, 'splitInBatches', 3),
  (name) => base(name, 'limit', 1, {}, { alwaysOutputData: true }),
  (name) => base(name, 'noOp', 1, {}, { disabled: true }),
  (name) => base(name, 'httpRequest', 4.2, { url: 'https://a.test' }, { onError: 'continueErrorOutput' }),
  (name) => base(name, 'respondToWebhook', 1.1),
  (name) => base(name, 'unheardOf', 1),
];

it("gives any wiring of n8n's nodes a draft in which Checks find nothing but its placeholders", () => {
  const wire = fc.tuple(fc.nat(6), fc.nat(1));
  const nodes = fc.array(fc.tuple(fc.nat(KINDS.length - 1), fc.array(wire, { minLength: 1, maxLength: 2 })), {
    minLength: 1,
    maxLength: 6,
  });
  const property = fc.property(nodes, fc.option(fc.tuple(fc.nat(5), fc.nat(5))), (drawn, back) => {
    const made = drawn.map(([kind], at) => KINDS[kind](`N${at}`));
    const forks = (at) => /\.(if|splitInBatches|httpRequest)"/.test(JSON.stringify(made[at]));
    const wires = drawn.flatMap(([, inputs], at) =>
      inputs.map(([source, outlet], inlet) => {
        const from = (source % (at + 1)) - 1;
        const to = `N${at}:${JSON.stringify(made[at]).includes('.merge') ? inlet : 0}`;
        return from < 0 ? `Hook > ${to}` : `N${from}:${forks(from) ? outlet : 0} > ${to}`;
      }),
    );
    if (back) wires.push(back.map((at) => `N${at % made.length}`).join(' > '));
    const hook = base('Hook', 'webhook', 2, { responseMode: 'lastNode' });
    const imported = bring(workflow([hook, ...made], wires.join()));
    expectDraft(imported);
    const { problems } = compile(imported.file, catalogue);
    const kept = new Set(imported.report.unsupported.map(({ node }) => node));
    expect(
      problems.filter(({ node = '', blocking }) => blocking && !kept.has(node)),
      wires.join(),
    ).toEqual([]);
  });
  fc.assert(property, RUNS);
});

it('exports any draft as an AnythingLLM flow that comes back with the same steps, or says why it does not fit', () => {
  const steps = ({ nodes }) =>
    nodes
      .map(({ type }) => type)
      .filter((type) => !/^(ai-model|output)$/.test(type))
      .sort();
  let exported = 0;
  const property = fc.property(mutated(ANYTHING_LLM.map((sample) => bring(sample).file)), (document) => {
    const { data } = workflowFile.safeParse(document);
    const flow =
      data && unlessRefused(['DOES_NOT_FIT'], () => toAnythingLlm(withoutSecrets(data, catalogue).file, catalogue));
    // An import refuses that name.
    if (!flow || JSON.stringify(flow).includes('"toString":')) return;
    exported++;
    expect(steps(bring(flow).file)).toEqual(steps(data));
  });
  fc.assert(property, RUNS);
  expect(exported).toBeGreaterThan(RUNS.numRuns / 20);
});

it('exports no plain text that AnythingLLM would fill in', () => {
  const { file } = bring(ANYTHING_LLM[0]);
  file.nodes.find(({ type }) => type === 'ai-prompt').config.prompt = 'Explain ${topic} in a shell';
  expect(() => toAnythingLlm(file, catalogue)).toThrow('plain text here');
});
