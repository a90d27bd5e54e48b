import { ApiError } from '@/components/api/client';
import type { TestCase } from '@/lib/services/test-sets/schema';

export const jsonText = (value: unknown) => (value === undefined ? '' : JSON.stringify(value, null, 2));

/** Each control is named by its member's path in a case, which is also how the server names a wrong one. */
export function caseFrom(form: FormData, { entry, memoryAt }: Partial<TestCase>) {
  const text = (name: string) => (String(form.get(name) ?? '').trim() === '' ? undefined : String(form.get(name)));
  const number = (name: string) => text(name) && Number(text(name));
  const list = (name: string, separator: RegExp) => text(name)?.split(separator).filter(Boolean);
  function json(field: string, label: string): unknown {
    try {
      return text(field) && JSON.parse(text(field) ?? '');
    } catch {
      const message = `${label} is not JSON. Put names and text in double quotes.`;
      throw new ApiError(400, { code: 'INVALID_JSON', message, field });
    }
  }
  const rows = (name: string) => form.getAll(name).map((key) => `${name}.${key}`);
  return {
    name: text('name'),
    input: json('input', 'The input'),
    entry,
    memoryAt,
    expect: {
      exact: text('expect.exact'),
      contains: list('expect.contains', /\r?\n/),
      regex: text('expect.regex'),
      schema: json('expect.schema', 'The schema'),
      rubric: text('expect.rubric'),
      visits: list('expect.visits', /[\s,]+/),
      avoids: list('expect.avoids', /[\s,]+/),
      maxCostUsd: number('expect.maxCostUsd'),
      maxSeconds: number('expect.maxSeconds'),
      failsWith: text('expect.failsWith'),
    },
    approvals: rows('approvals').map((row) => ({
      step: text(`${row}.step`),
      decision: text(`${row}.choice`),
      values: json(`${row}.value`, 'What a decision fills in'),
    })),
    mocks: rows('mocks').map((row) => ({
      step: text(`${row}.step`),
      port: text(`${row}.port`),
      [text(`${row}.choice`) ?? 'output']: json(`${row}.value`, 'A mock'),
    })),
  };
}
