import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import type { FileReference } from '@/lib/graph/file-reference';
import { isSecretName, replaceWithin } from '@/lib/graph/secrets/text';
import { LIMITS } from '@/lib/limits';
import type { WorkspaceServices } from '@/lib/services';
import { parseJson } from '../body';
import { byName, partsOf } from './form-data';

const MASK = '[secret]';
/** Beside what is named like a secret anywhere. A name such as `author` or `issue_key` is data. */
const CREDENTIAL =
  /(?:^|[-_])(?:auth|cookie|jwt|sig|signature|hmac)(?:$|[-_])|^(?:key|pass|pw)$|(?:auth|subscription|functions|client|app|license)[-_]?key$/i;

const isMultipart = (headers: IncomingHttpHeaders) => /^multipart\/form-data/i.test(headers['content-type'] ?? '');
export const isText = (headers: IncomingHttpHeaders) =>
  /json|text\/|\bxml|urlencoded/i.test(headers['content-type']?.split(';')[0] ?? '');

/** Headers or a query, as they may be stored. A proxy may repeat the whole address, query and all, in a header. */
export function masked<Value>(
  values: Record<string, Value>,
  secret: string,
  unmasked: string[],
): Record<string, unknown> {
  function mask(name: string, value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => mask(name, item));
    const text = String(value).replaceAll(secret, MASK);
    if (unmasked.some((other) => other.toLowerCase() === name.toLowerCase())) return text;
    if (CREDENTIAL.test(name) || isSecretName(name, 'technical')) return MASK;
    return /[?@]/.test(text) ? replaceWithin(text, 'prose', () => MASK) : text;
  }
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, mask(name, value)]));
}

interface Content {
  body: unknown;
  /** The body as sent: a text if it is one, and otherwise a file. */
  raw: string | FileReference;
  attachment: FileReference | null;
}

const fitsAsText = (bytes: Buffer) => bytes.length <= LIMITS.deliveryBytes && isUtf8(bytes);

async function multipartContent(
  { files }: WorkspaceServices,
  headers: IncomingHttpHeaders,
  bytes: Buffer,
): Promise<Content> {
  const values: [string, unknown][] = [];
  let attachment: FileReference | null = null;
  for (const [name, part] of await partsOf(headers, bytes)) {
    const file = typeof part === 'string' ? null : await files.save(part.name, part.mediaType, part.content);
    attachment ??= file;
    values.push([name, file ?? part]);
  }
  const raw = attachment || !fitsAsText(bytes) ? await files.save('body', 'multipart/form-data', bytes) : `${bytes}`;
  return { body: byName(values), raw, attachment };
}

export async function contentOf(
  workspace: WorkspaceServices,
  headers: IncomingHttpHeaders,
  bytes: Buffer,
): Promise<Content> {
  const type = headers['content-type']?.toLowerCase() ?? '';
  if (bytes.length === 0) return { body: null, raw: '', attachment: null };
  if (isMultipart(headers)) return multipartContent(workspace, headers, bytes);
  const isJson = /^[^;]*[/+]json\s*(;|$)/.test(type) && !headers['content-encoding'];
  // A PDF is a file even if all its bytes happen to be letters.
  if (!isJson && (!fitsAsText(bytes) || (type !== '' && !isText(headers)))) {
    const attachment = await workspace.files.save('body', type, bytes);
    const text = fitsAsText(bytes) ? `${bytes}` : null;
    return { body: text, raw: text ?? attachment, attachment };
  }

  const raw = bytes.toString();
  if (isJson) return { body: await parseJson(bytes, workspace.id), raw, attachment: null };
  const isForm = type.startsWith('application/x-www-form-urlencoded');
  return { body: isForm ? byName(await partsOf(headers, bytes)) : raw, raw, attachment: null };
}
