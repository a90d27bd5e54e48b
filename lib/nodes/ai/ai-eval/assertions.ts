import type { ConfigOf } from '@/lib/graph/node';
import { parseJson } from '@/lib/json';
import { describeViolations, matchesPattern, validateJson } from '@/lib/schema';
import type { aiEval } from './definition';

type Assertions = Pick<ConfigOf<typeof aiEval>, 'text' | 'exact' | 'contains' | 'regex' | 'schema'>;

/** Why the text fails the assertions that need no model. */
export function* brokenAssertions({ text, exact, contains = [], regex, schema }: Assertions): Generator<string> {
  if (exact !== undefined && text.trim() !== exact.trim()) yield `The text must be exactly "${exact}".`;
  for (const part of contains) if (!text.includes(part)) yield `The text must contain "${part}".`;
  if (regex !== undefined && !matchesPattern(regex, text)) yield `The text must match /${regex}/.`;
  if (!schema) return;
  const value = parseJson(text);
  if (value === undefined) return yield 'The text must be JSON, with nothing around it.';
  const violations = validateJson(schema, value);
  if (violations.length > 0) yield `The JSON does not fit the schema. ${describeViolations(violations)}`;
}
