import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { asText, isObject } from '@/lib/json';
import { parseStepwise, stringifyStepwise } from '@/lib/json-stepwise';
import { formatBytes, LIMITS } from '@/lib/limits';
import { turns } from '@/lib/platform/turns';
import type { Stepwise } from '@/lib/stepwise';
import { readStored } from '../../ai/stored-file';
import type { Step } from '../../runner';
import type { http } from './definition';

type Content = Pick<ConfigOf<typeof http>, 'bodyType' | 'body' | 'files'>;

export function* asJson(body: unknown): Stepwise<string> {
  if (typeof body !== 'string') return yield* stringifyStepwise(body);
  try {
    yield* parseStepwise(body);
    return body;
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw new MillraceError('INVALID_PARAMETER', 'The body is not JSON. Correct it, or set "Body type" to text.');
  }
}

/** A list repeats its name. */
function pairsOf(body: unknown): [string, string][] {
  if (!isObject(body)) throw new MillraceError('INVALID_PARAMETER', 'A form body needs names, each with a value.');
  return Object.entries(body).flatMap(([name, value]) =>
    [value].flat().map((one): [string, string] => [name, asText(one ?? '')]),
  );
}

const asForm = (body: unknown) => (typeof body === 'string' ? body : new URLSearchParams(pairsOf(body)).toString());

const TEXT_TYPES = {
  json: { mediaType: 'application/json', encode: (body: unknown, step: Step) => turns.finish(step, asJson(body)) },
  form: { mediaType: 'application/x-www-form-urlencoded', encode: asForm },
  text: { mediaType: 'text/plain; charset=utf-8', encode: asText },
};

/** Only "Files" attaches one, so a value in the body never does, whatever it looks like. */
async function asMultipart({ body = {}, files = [] }: Content, step: Step) {
  const form = new FormData();
  for (const [name, value] of pairsOf(body)) form.append(name, value);
  let bytes = 0;
  for (const { name, file } of files) {
    const { content, mediaType, name: fileName } = await readStored(file, step);
    bytes += content.length;
    if (bytes > LIMITS.fileBytes) {
      const message = `The files together are larger than ${formatBytes(LIMITS.fileBytes)}. Send them one by one.`;
      throw new MillraceError('VALUE_TOO_LARGE', message);
    }
    form.append(name, new Blob([content as Uint8Array<ArrayBuffer>], { type: mediaType }), fileName);
  }
  const encoded = new Response(form);
  return { mediaType: encoded.headers.get('content-type') ?? '', body: new Uint8Array(await encoded.arrayBuffer()) };
}

export async function encodeBody(content: Content, step: Step) {
  const { bodyType, body } = content;
  if (bodyType === 'multipart') return asMultipart(content, step);
  if (body === undefined) return undefined;
  const { mediaType, encode } = TEXT_TYPES[bodyType];
  return { mediaType, body: await encode(body, step) };
}
