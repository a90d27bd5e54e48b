import { MillraceError } from '@/lib/errors';
import { RESOURCE_REFERENCE } from '@/lib/expression/bindings';
import { isBlank } from '@/lib/graph/fields';
import type { Catalogue } from '@/lib/graph/node';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { asText, fieldOf, isObject, type JsonObject } from '@/lib/json';
import { namesIn } from './texts';

type Spell = (value: unknown) => string;

const misfit = (reason: string) =>
  new MillraceError('DOES_NOT_FIT', `This workflow does not fit an AnythingLLM flow. ${reason}`);

const rowsOf = (values: unknown, spell: Spell) =>
  Object.entries(isObject(values) ? values : {}).flatMap(([key, value]) => {
    if (namesIn(key).length > 0) throw misfit('It would take the name of a header or a field for a variable.');
    return [value].flat().map((one) => ({ key, value: spell(one) }));
  });

const STEPS = new Map<
  string,
  { type: string; result: string; fields: string[]; config(config: JsonObject, spell: Spell): JsonObject }
>([
  [
    'ai-prompt',
    {
      type: 'llmInstruction',
      result: 'resultVariable',
      fields: ['prompt'],
      config: ({ prompt }, spell) => ({ instruction: spell(prompt) }),
    },
  ],
  [
    'http',
    {
      type: 'apiCall',
      result: 'responseVariable',
      fields: ['method', 'url', 'headers', 'bodyType', 'body'],
      config({ method = 'GET', url, headers = {}, bodyType = 'json', body }, spell) {
        const isForm = bodyType === 'form';
        const verb = asText(method).toUpperCase();
        if (!/^(GET|POST|PUT|PATCH|DELETE)$/.test(verb) || (verb === 'DELETE' && body))
          throw misfit(`It cannot send this ${verb} request.`);
        if (!isObject(headers) || bodyType === 'multipart' || (isForm && body && !isObject(body)))
          throw misfit('Its headers and forms are plain lists of names.');
        const written =
          isObject(body) || Array.isArray(body)
            ? JSON.stringify(body, (_, part) => (typeof part === 'string' ? spell(part) : part))
            : spell(body);
        return {
          method: verb,
          url: spell(url),
          headers: rowsOf(headers, spell),
          bodyType,
          body: isForm ? '' : written,
          formData: isForm ? rowsOf(body, spell) : [],
        };
      },
    },
  ],
  [
    'web-scraping',
    {
      type: 'webScraping',
      result: 'resultVariable',
      fields: ['url', 'captureAs', 'querySelector', 'enableSummarization'],
      config({ url, captureAs = 'text', querySelector, enableSummarization = true }, spell) {
        if (typeof enableSummarization !== 'boolean') throw misfit('Its summaries are simply on or off.');
        return { url: spell(url), captureAs, querySelector: spell(querySelector), enableSummarization };
      },
    },
  ],
]);

const TEMPLATE = new RegExp(String.raw`\{\{\s*(?:'([^'\\]*)'|(.*?))\s*\}\}|${RESOURCE_REFERENCE}`, 'gs');
const PATH = /^(?:JSON\.parse\((.*)\)|(.*))$/s;
const KEYS = /^[\w$]+|\.(\w+)|\[(\d+)\]|\["([^"'\]}\\]*)"\]/gy;

/** The nodes in their order, if they are one line from a Start. */
function lineOf({ nodes, edges }: WorkflowFile): WorkflowNode[] {
  const steps = nodes.filter(({ type }) => type !== 'ai-model');
  const wires = edges.filter(({ slot }) => !slot);
  const line = steps.filter(({ type }) => type === 'start').slice(0, 1);
  for (const { id } of line) {
    const next = steps.find((node) => wires.some(({ from, to }) => from === id && to === node.id));
    if (next && !line.includes(next)) line.push(next);
  }
  if (line.length === steps.length && wires.length === steps.length - 1) return line;
  throw misfit('A flow is one line of steps from a Start, with no branch or loop.');
}

function checkFields({ id, type, config, onError }: WorkflowNode, fields: string[], catalogue: Catalogue): void {
  if (onError?.retries || (onError?.then ?? 'fail') !== 'fail')
    throw misfit(`It has no error policy, as "${id}" does.`);
  const lost = catalogue
    .get(type)
    ?.fields.find(
      (field) =>
        ![...fields, 'directOutput'].includes(field.name) &&
        !isBlank(field, config[field.name]) &&
        asText(config[field.name]) !== asText(field.default ?? ''),
    );
  if (lost) throw misfit(`It has nothing like "${lost.label}", which "${id}" sets.`);
}

/** Fails with DOES_NOT_FIT and the reason. The model is left out, and each credential becomes a Start variable. */
export function toAnythingLlm(file: WorkflowFile, catalogue: Catalogue) {
  if (file.budgetUsd || file.budgetTokens) throw misfit('It has no budgets.');
  const [start, ...line] = lineOf(file) as [WorkflowNode, ...WorkflowNode[]];
  const declared = (Array.isArray(start.config.variables) ? start.config.variables : []).filter(isObject);
  const variables = new Map(
    declared.map((row) => [
      asText(row.name ?? ''),
      { name: row.name, value: asText(row.default ?? ''), description: row.description },
    ]),
  );
  const variableOf = ({ id, saveAs }: WorkflowNode) => saveAs ?? id;

  function pathOf(expression: string, before: WorkflowNode[]): string {
    const [, parsed, source = parsed ?? ''] = PATH.exec(expression) ?? [];
    const matches = [...source.matchAll(KEYS)];
    const keys = matches.map(([root, name, index, quoted]) => name ?? index ?? quoted ?? root);
    const [root = '', first = ''] = keys;
    const node = /^(\$json|input)$/.test(root)
      ? before.at(-1)
      : root === 'begin'
        ? start
        : before.find(({ id }) => id === root);
    const isResult = node && node !== start && [catalogue.get(node.type)?.main, 'text'].includes(first);
    const [name = '', ...path] = isResult ? [variableOf(node), ...keys.slice(2)] : keys.slice(node === start ? 1 : 0);
    const isKnown = isResult || variables.has(name) || (!node && before.some(({ saveAs }) => saveAs === name));
    if (!isKnown || matches.map(([all]) => all).join('') !== source)
      throw misfit(`It reads only variables and paths into them, not {{ ${expression} }}.`);
    return `\${${name}${path.map((key) => (/^\d+$/.test(key) ? `[${key}]` : /^\w+$/.test(key) ? `.${key}` : `['${key}']`)).join('')}}`;
  }

  const speller =
    (before: WorkflowNode[]): Spell =>
    (value) => {
      const text = asText(value ?? '');
      const isVariable = (name: unknown) =>
        variables.has(String(name)) || before.slice(1).map(variableOf).includes(String(name));
      const misread = namesIn(text.replace(TEMPLATE, '')).find(isVariable);
      if (misread) throw misfit(`It would fill in \${${misread}}, which is plain text here.`);
      return text.replace(TEMPLATE, (_, literal, expression, kind, name) => {
        if (kind === 'variable') throw misfit(`It has no workspace variables, such as ${name}.`);
        if (!kind) return literal ?? pathOf(expression, before);
        variables.set(name, { name, value: '', description: undefined });
        return `\${${name}}`;
      });
    };

  const steps = line.flatMap((node, index) => {
    const spell = speller([start, ...line.slice(0, index)]);
    const kind = STEPS.get(node.type);
    // A flow gives its agent all its variables, so an Output that only gathers some needs no step.
    const gathered = node.type === 'output' && fieldOf(node.config, 'value');
    if (isObject(gathered) && Object.values(gathered).every((value) => /^\$\{[^.[}]+\}$/.test(spell(value)))) return [];
    if (!kind) throw misfit(`It has no step like "${node.id}". It has prompts, HTTP requests and web scraping.`);
    checkFields(node, kind.fields, catalogue);
    const config = {
      ...kind.config(node.config, spell),
      [kind.result]: variableOf(node),
      directOutput: node.config.directOutput === true,
    };
    return { type: kind.type, config };
  });
  const { name, description, activeAsTool: active = true } = file;
  return {
    name,
    description,
    active,
    steps: [{ type: 'start', config: { variables: [...variables.values()] } }, ...steps],
  };
}
