import { Blocks, type LucideIcon, Plug, SquareFunction, Workflow } from 'lucide-react';
import { z } from 'zod';
import { freshId } from '@/lib/graph/editing/names';
import { type Field, field, fieldsOf } from '@/lib/graph/fields';
import { fieldOf, type JsonObject } from '@/lib/json';
import { schemaField } from '@/lib/schema/field';

interface Kind {
  title: string;
  about: string;
  icon: LucideIcon;
  /** A new tool of this kind, given a name that is free. */
  blank(name: string): JsonObject;
}

export const KINDS = {
  function: {
    title: 'Function',
    about: 'Your JavaScript, with no network',
    icon: SquareFunction,
    blank: (name) => ({ name, code: '' }),
  },
  node: {
    title: 'Node',
    about: 'Any step, such as an HTTP request',
    icon: Blocks,
    blank: (name) => ({ name, nodeType: 'http' }),
  },
  workflow: { title: 'Workflow', about: 'A published workflow or agent', icon: Workflow, blank: () => ({}) },
  mcp: { title: 'MCP server', about: 'Some or all of its tools', icon: Plug, blank: () => ({}) },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const isKind = (type: unknown): type is KindName => Object.hasOwn(KINDS, String(type));

export function newTool(type: KindName, others: unknown[]): JsonObject {
  return { type, ...KINDS[type].blank(freshId('new_tool', new Set(others.map((tool) => fieldOf(tool, 'name'))))) };
}

const description = (help: string) => field.longText('Description', { help }).optional();

export const DESCRIBED = fieldsOf({
  name: field.text('Name', { literal: true }),
  description: description('Tells the model when to use it.'),
  parameters: schemaField('Arguments', { help: 'What the model fills in.' }).optional(),
});

export const CODE = fieldsOf({
  code: field.custom('Code', 'code', z.string(), {
    placeholder: 'return args.a + args.b;',
    help: 'The body of a function. It gets args, and the model gets what it returns.',
  }),
});

export const WORKFLOW = fieldsOf({
  workflow: field.workflow('Workflow', { literal: true, help: 'The model fills in its Start variables.' }),
  name: field.text('Name', { literal: true, placeholder: "The workflow's own" }).optional(),
  description: description("Leave it empty for the workflow's own."),
});

/** Some of a node's own fields, as the parts of a tool. */
export const partsNamed = (fields: Field[], ...names: string[]) =>
  fields.filter(({ name }) => names.includes(name)).map((part) => ({ ...part, advanced: false }));
