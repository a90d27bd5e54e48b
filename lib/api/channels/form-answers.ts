import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { JsonObject } from '@/lib/json';
import { asInput, type FormField } from '@/lib/nodes/trigger/form/definition';
import type { WorkspaceServices } from '@/lib/services';
import type { Part, SentFile } from './form-data';

const text = z.string('must be text');

function ruleOf({ type, choices = [] }: FormField): z.ZodType {
  switch (type) {
    case 'email':
      return z.email({ pattern: z.regexes.html5Email, error: 'must be an e-mail address' });
    case 'number':
      return text.transform(Number).pipe(z.number('must be a number'));
    case 'date':
      return z.iso.date('must be a date, such as 2030-12-31');
    case 'choice':
      return text.refine((value) => choices.some((choice) => choice.trim() === value), 'must be one of its choices');
    case 'checkbox':
      return text.transform((value) => !/^(false|off|no|0)$/i.test(value));
    case 'file':
      // Never a text, by which a visitor could name one of the workspace's own files.
      return z.custom((value) => typeof value === 'object', 'must be a file');
    default:
      return text.transform((value) => value.replaceAll('\r\n', '\n'));
  }
}

function answerTo(field: FormField, sent: Part[1] | undefined): unknown {
  const { name, label = name } = field;
  const invalid = (fault: string) =>
    new MillraceError('INVALID_INPUT', `“${label}” ${fault}.`, { details: { field: name } });
  const value = typeof sent === 'string' ? sent.trim() : sent;
  if (value === undefined || value === '') {
    const empty = asInput(field).default;
    if (empty === undefined) throw invalid('is required');
    return empty;
  }
  const { data, error } = ruleOf(field).safeParse(value);
  if (error) throw invalid(error.issues[0]?.message ?? 'is not valid');
  return data;
}

/** The form's own fields and no others. Files are stored only once all are valid, and each is then given by its id. */
export async function answersOf({ files }: WorkspaceServices, fields: FormField[], sent: ReadonlyMap<string, Part[1]>) {
  const answers: JsonObject = Object.fromEntries(
    fields.map((field) => [field.name, answerTo(field, sent.get(field.name))]),
  );
  for (const field of fields.filter(({ type, name }) => type === 'file' && answers[name] !== null)) {
    const { name, mediaType, content } = answers[field.name] as SentFile;
    const { id } = await files.save(name, mediaType, content);
    answers[field.name] = id;
    answers.attachment ??= id;
  }
  return answers;
}
