import { isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import type { Source } from '../types';

/** The detector needs about this many letters outside ASCII before it does better than the commonest answer. */
const ENOUGH_EVIDENCE = 12;

export function decoderOf(label: string | undefined): TextDecoder | undefined {
  try {
    return label ? new TextDecoder(label) : undefined;
  } catch {
    return undefined;
  }
}

function guess(bytes: Uint8Array): string | undefined {
  // Only words with such letters are shown to it, since columns of numbers and codes drown them.
  const latin = Buffer.from(bytes.subarray(0, 2 ** 20)).toString('latin1');
  const sample = latin
    .split(/[\s,;"]/)
    .filter((word) => /[\x80-\xff]/.test(word))
    .join(' ')
    .slice(0, 20_000);
  if (sample.replace(/[^\x80-\xff]/g, '').length < ENOUGH_EVIDENCE) return undefined;
  return analyse(Buffer.from(sample, 'latin1')).find(({ name }) => !name.startsWith('UTF') && decoderOf(name))?.name;
}

const UTF8_RUN = /(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}){1,1000}/g;
const UTF8_RUN_OR_STRAY = new RegExp(`(${UTF8_RUN.source})|[\\x80-\\xff]`, 'g');

/** As files are that were cut, joined or added to. In an older encoding, far fewer bytes form UTF-8 by chance. */
function isMostlyUtf8(bytes: Uint8Array): boolean {
  const latin = Buffer.from(bytes).toString('latin1');
  const rest = latin.replace(UTF8_RUN, '');
  return latin.length - rest.length >= 4 * rest.replace(/[^\x80-\xff]+/g, '').length;
}

/** Streaming avoids a shortcut in some Node versions that reads windows-1252 as Latin-1. */
const decodeWith = (decoder: TextDecoder, bytes: Uint8Array) =>
  decoder.decode(bytes, { stream: true }) + decoder.decode();

/** A byte that is not UTF-8 is most likely a letter of Windows-1252. */
function decodeMixed(bytes: Uint8Array): string {
  const older = decodeWith(
    new TextDecoder('windows-1252'),
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  const mend = (found: string, run?: string) =>
    run ? Buffer.from(run, 'latin1').toString() : older.charAt(found.charCodeAt(0));
  return Buffer.from(bytes)
    .toString('latin1')
    .replace(UTF8_RUN_OR_STRAY, mend)
    .replace(/^\ufeff/, '');
}

function encodingOf({ bytes, contentType = '' }: Source, declared?: string): string | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (second === 0 && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && third === 0)) return 'utf-16be';
  const charset = /charset="?([\w.:-]+)/i.exec(contentType)?.[1] ?? declared;
  // Valid UTF-8 is hardly ever anything else, whatever it is labelled.
  if (isUtf8(bytes) && !/2022/.test(charset ?? '')) return 'utf-8';
  return charset ?? ((first === 0xef && second === 0xbb) || isMostlyUtf8(bytes) ? 'utf-8' : guess(bytes));
}

/** `declared` is an encoding that the content itself, or the workflow's author, names. */
export function decode(source: Source, declared?: string): string {
  const decoder = decoderOf(encodingOf(source, declared)) ?? new TextDecoder('windows-1252');
  const { bytes } = source;
  return (decoder.encoding === 'utf-8' && !isUtf8(bytes) ? decodeMixed(bytes) : decodeWith(decoder, bytes)).replaceAll(
    '\0',
    '',
  );
}
