import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import type { ApprovalView, Decision } from '@/lib/services/approvals/schema';
import type { FormField } from '../inputs/typed-text';

export type ToolRequest = NonNullable<ApprovalView['tool']>;

const TYPES = new Map<unknown, FormField['type']>([
  ['string', 'text'],
  ['number', 'number'],
  ['integer', 'number'],
  ['boolean', 'boolean'],
  ['array', 'list'],
  ['object', 'object'],
]);

/** A field for each argument that the tool declares, and for any other that the model gave: none goes unseen. */
export function argumentFields({ schema, arguments: given }: ToolRequest): FormField[] {
  const declared = isObject(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  return [...new Set([...Object.keys(declared), ...Object.keys(given)])].map((name) => {
    const part = (keyword: string) => fieldOf(fieldOf(declared, name), keyword);
    const value = fieldOf(given, name) ?? undefined;
    const [choices, description] = [part('enum'), part('description')];
    const field = {
      name,
      type: TYPES.get(part('type') ?? (typeof value === 'string' && 'string')) ?? 'any',
      description: typeof description === 'string' ? description : undefined,
      optional: !required.includes(name) || value === undefined,
    };
    // A switch cannot show that the model said nothing.
    const options = field.type === 'boolean' && value === undefined ? [true, false] : choices;
    return Array.isArray(options) ? { ...field, type: 'any', options } : field;
  });
}

/** The approval of a filled-in form. An argument that was emptied is taken out, and not left as the model gave it. */
export function approvalOf({ arguments: given }: ToolRequest, values: JsonObject): Decision {
  const omit = Object.keys(given).filter((name) => given[name] !== null && !Object.hasOwn(values, name));
  return { decision: 'approve', values, omit };
}

export function changedArguments({ arguments: given }: ToolRequest, sent: JsonObject): string[] {
  const names = new Set([...Object.keys(given), ...Object.keys(sent)]);
  return [...names].filter((name) => JSON.stringify(fieldOf(given, name)) !== JSON.stringify(fieldOf(sent, name)));
}
