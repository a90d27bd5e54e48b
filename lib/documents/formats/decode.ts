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

function encodingOf({ bytes, contentType = '' }: Source, declared?: string): string | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (second === 0 && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && third === 0)) return 'utf-16be';
  const charset = /charset="?([\w.:-]+)/i.exec(contentType)?.[1] ?? declared;
  // Valid UTF-8 is hardly ever anything else, whatever it is labelled.
  if (isUtf8(bytes) && !/2022/.test(charset ?? '')) return 'utf-8';
  return charset ?? (first === 0xef && second === 0xbb ? 'utf-8' : guess(bytes));
}

/** `declared` is an encoding that the content itself, or the workflow's author, names. */
export function decode(source: Source, declared?: string): string {
  const decoder = decoderOf(encodingOf(source, declared)) ?? new TextDecoder('windows-1252');
  // Streaming avoids a shortcut in some Node versions that reads windows-1252 as Latin-1.
  return (decoder.decode(source.bytes, { stream: true }) + decoder.decode()).replaceAll('\0', '');
}
