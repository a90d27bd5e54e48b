import { parse } from '@humanwhocodes/momoa';
import { MillraceError } from '@/lib/errors';
import { checkLimits } from '@/lib/json';
import { damaged } from './format';

const UTF16_MARKS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** JSON is UTF-8, unless a byte order mark says otherwise. Guessing at other encodings would misread letters. */
function decode(bytes: Uint8Array): string {
  const encoding = UTF16_MARKS[bytes.subarray(0, 2).join()] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [readable = ''] = new TextDecoder(encoding).decode(bytes).split('\uFFFD', 1);
    const line = readable.split('\n').length;
    throw damaged(`Line ${line} is not ${encoding.toUpperCase()} text. If this is a workflow, save it as UTF-8.`);
  }
}

/** `JSON.parse` does not always say where it stopped, and its message may quote a secret. */
function describeFault(text: string, { message }: SyntaxError): string {
  const written = text.trimEnd();
  if (/end of JSON input$/.test(message) || Number(/at position (\d+)/.exec(message)?.[1]) >= written.length) {
    return `The file breaks off at line ${written.split('\n').length}, with brackets or quotes left open. Export it again.`;
  }
  try {
    parse(text);
  } catch (error) {
    const { line, column } = error as { line?: number; column?: number };
    if (line)
      return `The JSON is broken at line ${line}, column ${column}. Check the commas, quotes and brackets there.`;
  }
  return 'The JSON is broken. Check for a line break or a tab inside quotes, and for brackets left open.';
}

export const isJson = (text: string) => /^\s*[[{]/.test(text);

export function readText(bytes: Uint8Array): string {
  // As it is copied from a chat or a forum. The lines keep their numbers.
  const text = decode(bytes).replace(/^\s*```\w*(\r?\n.*\n)```\s*$/s, '$1');
  if (text.trim() === '') throw damaged('The file is empty.');
  if (text.includes('\0')) throw damaged('The file is not UTF-8 text. If this is a workflow, save it as UTF-8.');
  return text;
}

export function readJson(bytes: Uint8Array): unknown {
  const text = readText(bytes);
  if (!isJson(text)) {
    throw new MillraceError(
      'UNKNOWN_FORMAT',
      'The file is not JSON: it does not begin with {. Choose an exported workflow.',
    );
  }
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw damaged(describeFault(text, error as SyntaxError));
  }
  if (!checkLimits(document).exact) throw damaged('The file holds a number that is too large. Write it in quotes.');
  return document;
}
