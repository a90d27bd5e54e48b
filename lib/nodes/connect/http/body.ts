import { MillraceError } from '@/lib/errors';
import { asText, isObject } from '@/lib/json';

function asJson(body: unknown): string {
  if (typeof body !== 'string') return JSON.stringify(body);
  try {
    JSON.parse(body);
    return body;
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw new MillraceError('INVALID_PARAMETER', 'The body is not JSON. Correct it, or set "Body type" to text.');
  }
}

/** A list repeats its name. */
function asForm(body: unknown): string {
  if (typeof body === 'string') return body;
  if (!isObject(body)) throw new MillraceError('INVALID_PARAMETER', 'A form body needs names, each with a value.');
  const pairs = Object.entries(body).flatMap(([name, value]) => [value].flat().map((one) => [name, asText(one ?? '')]));
  return new URLSearchParams(pairs).toString();
}

export const BODY_TYPES = {
  json: { mediaType: 'application/json', encode: asJson },
  form: { mediaType: 'application/x-www-form-urlencoded', encode: asForm },
  text: { mediaType: 'text/plain; charset=utf-8', encode: asText },
};
