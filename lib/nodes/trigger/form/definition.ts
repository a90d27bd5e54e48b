import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import type { InputField } from '@/lib/graph/inputs';
import { defineNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { FIXED } from '../delivered';

const columns = {
  name: field.text('Name'),
  type: field
    .choice('Type', ['text', 'longText', 'email', 'number', 'date', 'choice', 'checkbox', 'file'], {
      titles: { longText: 'Long text', email: 'E-mail' },
    })
    .default('text'),
  label: field.text('Label', { ...FIXED, help: 'What visitors see. By default the name.' }).optional(),
  choices: field.list('Choices', { ...FIXED, appliesWhen: ({ type }) => type === 'choice' }).optional(),
  help: field.text('Help', { ...FIXED, advanced: true }).optional(),
  optional: field.toggle('Optional', { advanced: true, help: 'A checkbox always is.' }).optional(),
};

const formField = z.object(columns);
export type FormField = z.output<typeof formField>;

const fieldsIn = (rows: unknown) =>
  (Array.isArray(rows) ? rows : []).flatMap((row) => formField.safeParse(row).data ?? []);

/** A field that is left empty still has a value, so that templates can read it. */
export function asInput({ name, type, label, optional }: FormField): InputField {
  if (type === 'checkbox') return { name, description: label, type: 'boolean', default: false };
  const isText = type !== 'number' && type !== 'file';
  return { name, description: label, type: isText ? 'text' : type, ...(optional && { default: isText ? '' : null }) };
}

const SAMPLES: Partial<Record<FormField['type'], unknown>> = {
  text: 'Some text',
  longText: 'Some text',
  email: 'visitor@example.com',
  number: 1,
  date: '2030-12-31',
};

function faultOf({ name, type, choices }: FormField): string | undefined {
  if (name === 'sessionId' || name === 'user_context') return `The server sets "${name}". Choose another name.`;
  // As a text, it would let a visitor name one of the workspace's own files.
  if (name === 'attachment' && type !== 'file') return 'Only a file can be called "attachment". Choose another name.';
  if (name && !/^[a-z]\w*$/i.test(name))
    return `Name "${name}" with letters, digits and _, and put the rest in its label.`;
  if (type === 'choice' && !choices?.length) return `Give "${name}" at least one choice.`;
}

export const form = defineNode({
  type: 'form',
  title: 'Form',
  summary: 'Starts a run when someone sends a form that Millrace hosts.',
  synonyms: 'trigger survey upload',
  category: 'trigger',
  icon: 'text-cursor-input',
  role: 'trigger',
  channel: 'form',
  config: z.object({
    title: field.text('Title', { ...FIXED, help: "By default the workflow's name." }).optional(),
    description: field.longText('Introduction', FIXED).optional(),
    fields: field
      .rows('Fields', columns, { ...FIXED, help: 'Later steps read each by its name.' })
      .default([{ name: 'message', type: 'longText', label: 'Message' }]),
    button: field.text('Button', { ...FIXED, advanced: true }).default('Send'),
    thanks: field
      .longText('Shown afterwards', { ...FIXED, help: "A Respond node's body takes its place." })
      .default('Thank you. Your answers have been received.'),
  }),
  main: 'message',
  inputs: ({ fields }) => fieldsIn(fields).map(asInput),
  sample: ({ fields }) =>
    Object.fromEntries(fieldsIn(fields).map(({ name, type, choices }) => [name, SAMPLES[type] ?? choices?.[0]])),
  essentials: ({ fields }) =>
    fieldsIn(fields)
      .map(({ name }) => name)
      .join(', '),
  check: ({ fields }) =>
    fieldsIn(fields).flatMap((row): Finding[] => {
      const message = faultOf(row);
      return message ? [{ code: 'INVALID_PARAMETER', field: 'fields', message }] : [];
    }),
});
