import { isUtf8 } from 'node:buffer';
import querystring from 'node:querystring';
import { parse as parseDisposition } from 'content-disposition';
import { parseExactlyStepwise } from '@/lib/exact-json';
import { checkShape } from '@/lib/json-stepwise';
import type { OutboundResponse } from '@/lib/platform/outbound';
import { turns } from '@/lib/platform/turns';
import type { Step } from '../../runner';

const TEXTUAL = /^text\/|[/+](x-)?(json|jsonl|ndjson|xml|yaml|toml|javascript|www-form-urlencoded)$/;
const JSON_TYPE = /[/+]json$/;

function mediaTypeOf({ headers }: OutboundResponse): string {
  return headers['content-type']?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
}

export function textOf({ headers }: OutboundResponse, content: Buffer): string {
  const charset = /;\s*charset="?([\w.:-]+)/i.exec(headers['content-type'] ?? '')?.[1];
  try {
    // Streaming avoids a shortcut in some Node versions that reads windows-1252 as Latin-1, losing € and curly quotes.
    const decoder = new TextDecoder(charset ?? (isUtf8(content) ? 'utf-8' : 'windows-1252'));
    return decoder.encoding === 'windows-1252' ? decoder.decode(content, { stream: true }) : decoder.decode(content);
  } catch {
    // No decoder knows that charset.
    return content.toString();
  }
}

function fileName({ headers, url }: OutboundResponse): string {
  const header = headers['content-disposition'] ?? '';
  // Headers arrive as Latin-1, and many servers write a plain `filename` in UTF-8.
  const bytes = Buffer.from(header, 'latin1');
  const given = parseDisposition(isUtf8(bytes) ? String(bytes) : header).parameters.filename;
  return (given || querystring.unescape(url.pathname)).split(/[/\\]/).at(-1) || 'download';
}

/** JSON as its value, other text as text, and anything else as a file. */
export async function bodyOf(
  response: OutboundResponse,
  content: Buffer,
  { files, workspaceId }: Step,
): Promise<unknown> {
  if (content.length === 0) return '';
  const mediaType = mediaTypeOf(response);
  if (mediaType === '' ? !isUtf8(content) : !TEXTUAL.test(mediaType)) {
    return files.save(fileName(response), mediaType || 'application/octet-stream', content);
  }
  const text = textOf(response, content);
  if (!JSON_TYPE.test(mediaType)) return text;
  await turns.finish({ workspaceId }, checkShape(text, 'The answer'));
  try {
    return await turns.finish({ workspaceId }, parseExactlyStepwise(text));
  } catch {
    // The request has succeeded, and may have been a write, so a mislabelled answer is handed on as it came.
    return text;
  }
}
