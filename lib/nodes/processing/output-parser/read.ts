import { jsonSpans } from '@/lib/ai/json-spans';
import { splitThinking } from '@/lib/ai/thinking';
import { type JsonObject, parseJson } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { describeViolations, validateJson } from '@/lib/schema';
import { repairJson } from './repair';

type Reading = { value: unknown; repaired: 'no' | 'syntax' } | { problem: string; cutOff?: boolean };

const TOO_LONG = `The JSON has a mistake, and is longer than the ${LIMITS.repairedCharacters.toLocaleString('en')} characters that are mended without a model.`;

function parse(text: string): Reading {
  // Tried first, because a JSON string may well mention <think>.
  const whole = parseJson(text);
  if (whole !== undefined) return { value: whole, repaired: 'no' };

  const { spans, cutOff } = jsonSpans(splitThinking(text).reply);
  const [span] = spans;
  if (span) {
    const exact = parseJson(span);
    if (exact !== undefined) return { value: exact, repaired: 'no' };
    // jsonrepair copies its output at each fix, so its time grows with the square of the length.
    if (span.length > LIMITS.repairedCharacters) return { problem: TOO_LONG };
    const value = repairJson(span);
    if (value !== undefined) return { value, repaired: 'syntax' };
  }
  return { problem: cutOff ? 'The JSON stops before its end.' : 'The text holds no JSON that can be read.', cutOff };
}

export function readJson({ text, schema }: { text: string; schema?: JsonObject | undefined }): Reading {
  const reading = parse(text);
  const violations = schema && 'value' in reading ? validateJson(schema, reading.value) : [];
  return violations.length > 0
    ? { problem: `The JSON does not fit the schema. ${describeViolations(violations)}` }
    : reading;
}
