import { z } from 'zod';
import { type Editor, type Field, withDefaults } from '@/lib/graph/fields';
import { CATEGORIES, type Catalogue, type Effect, type NodeDefinition } from '@/lib/graph/node';
import { DEFAULT_PORT } from '@/lib/graph/workflow';

const INTRODUCTION = `# Nodes

Generated from the nodes' definitions by \`npm run docs\`. [Concepts](concepts.md) explains ports, slots, main
values and what happens to a write in a crash. A parameter may hold [expressions](expressions.md) unless its row says
otherwise.`;

const KINDS: Partial<Record<Editor, string>> = {
  longText: 'text',
  secret: 'text',
  credential: 'the name of a [credential](reference/connectors.md#credentials)',
  expression: 'an expression, without braces',
  workflow: "a workflow's id",
  file: 'a file',
  model: 'text',
  serverTool: 'text',
  fallbacks: 'list of [fallbacks](agents.md#fallbacks)',
  toggle: 'true or false',
  pairs: 'names, each with a text',
  values: 'any value',
  value: 'any value',
  group: 'object',
  rows: 'list of objects',
  code: 'JavaScript',
  schema: 'JSON Schema',
  tools: 'list of [tools](agents.md#tools)',
};

const WRITES: Partial<Record<Effect, string>> = {
  idempotent: 'a write that is safe to repeat',
  write: 'a write',
};

const code = (text: string) => `\`${text}\``;
const codes = (texts: readonly string[]) => texts.map(code).join(', ');
const heading = (category: string) =>
  category === 'ai' ? 'AI' : category.replace(/^./, (first) => first.toUpperCase());

function table(rows: string[][]): string {
  const [head = [], ...body] = rows.map((row) => row.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')));
  const line = (row: string[]) => `| ${row.join(' | ')} |`;
  return [line(head), `|${'---|'.repeat(head.length)}`, ...body.map(line)].join('\n');
}

function numberKind({ schema, unit }: Field): string {
  const { type, minimum, maximum } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  const bound = (word: string, value?: number) =>
    value !== undefined && Math.abs(value) < Number.MAX_SAFE_INTEGER && `${word} ${value.toLocaleString('en')}`;
  const range = [bound('from', minimum), bound('up to', maximum)].filter(Boolean).join(' ');
  return [type === 'integer' ? 'whole number' : 'number', range, unit && `(${unit})`].filter(Boolean).join(' ');
}

function kindOf(field: Field): string {
  if (field.choices) return codes(field.choices);
  return field.editor === 'number' ? numberKind(field) : (KINDS[field.editor] ?? field.editor);
}

function defaultOf({ required, appliesWhen, default: value }: Field): string {
  if (required) return appliesWhen ? 'Required where it applies' : 'Required';
  return value === undefined ? '' : code(typeof value === 'string' && value !== '' ? value : JSON.stringify(value));
}

function rowsOf(fields: Field[], prefix = ''): string[][] {
  return fields.flatMap((field) => {
    const { name, label, help, literal, secret, editor } = field;
    const notes = [help, literal && 'Takes no expressions.', secret && 'May hold a credential.'].filter(Boolean);
    const row = [code(prefix + name), label, kindOf(field), defaultOf(field), notes.join(' ')];
    return [row, ...rowsOf(field.fields ?? [], `${prefix}${name}${editor === 'rows' ? '[]' : ''}.`)];
  });
}

function outputOf({ output, main }: NodeDefinition): string | undefined {
  if (output === 'input') return 'its input';
  return Object.keys(output?.shape ?? {})
    .map((name) => code(name) + (name === main ? ' (main)' : ''))
    .join(', ');
}

function portsOf({ ports, fields }: NodeDefinition): string {
  const fixed = codes(ports?.(withDefaults(fields, {})) ?? [DEFAULT_PORT]) || 'none';
  return ports?.length ? `those that its parameters name, ${fixed}` : fixed;
}

function factsOf(definition: NodeDefinition): string[] {
  const { type, carries, slots = {}, effect, effectOf } = definition;
  const write = WRITES[effect];
  const facts = {
    Type: code(type),
    Carries: carries && code(carries),
    Slots: Object.entries(slots)
      .map(([slot, need]) => `${code(slot)} (${typeof need === 'function' ? 'required by some parameters' : need})`)
      .join(', '),
    Ports: !carries && portsOf(definition),
    Output: outputOf(definition),
    Effect: write && (effectOf ? `may be ${write}, by its parameters` : write),
  };
  return Object.entries(facts).flatMap(([name, fact]) => (fact ? `- ${name}: ${fact}` : []));
}

function section(definition: NodeDefinition): string[] {
  const { title, summary, fields } = definition;
  const parameters = table([['Parameter', 'Label', 'Takes', 'Default', 'Notes'], ...rowsOf(fields)]);
  return [`### ${title}`, summary, factsOf(definition).join('\n'), ...(fields.length > 0 ? [parameters] : [])];
}

/** The text of `docs/nodes.md`. */
export function nodeReference(catalogue: Catalogue): string {
  const blocks = CATEGORIES.flatMap((category) => {
    const members = [...catalogue.values()].filter((definition) => definition.category === category);
    return members.length > 0 ? [`## ${heading(category)}`, ...members.flatMap(section)] : [];
  });
  return `${[INTRODUCTION, ...blocks].join('\n\n')}\n`;
}
