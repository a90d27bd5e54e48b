import { randomFillSync } from 'node:crypto';

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const TIME_DIGITS = 9;
const COUNT_DIGITS = 2;
const RANDOM_DIGITS = 16;

const digits = Buffer.alloc(TIME_DIGITS + COUNT_DIGITS + RANDOM_DIGITS);
const bound = Buffer.alloc(TIME_DIGITS);
const entropy = Buffer.alloc(RANDOM_DIGITS * 256);
let entropyUsed = entropy.length;
let time = 0;
let count = 0;

function writeDigits(value: number, start: number, length: number, into = digits): void {
  for (let at = start + length - 1, rest = value; at >= start; at--, rest = Math.floor(rest / 32)) {
    into[at] = ALPHABET.charCodeAt(rest % 32);
  }
}

/**
 * `prefix_`, then in base 32 the millisecond, a count within it and 80 random bits. Each id of a process sorts after
 * the one before, even when the clock steps back.
 */
export function newId(prefix: string): string {
  const now = Date.now();
  if (now > time || ++count === 32 ** COUNT_DIGITS) {
    time = Math.max(now, time + 1);
    count = 0;
    writeDigits(time, 0, TIME_DIGITS);
  }
  writeDigits(count, TIME_DIGITS, COUNT_DIGITS);

  if (entropyUsed === entropy.length) {
    randomFillSync(entropy);
    entropyUsed = 0;
  }
  for (let at = TIME_DIGITS + COUNT_DIGITS; at < digits.length; at++) {
    digits[at] = ALPHABET.charCodeAt((entropy[entropyUsed++] as number) % 32);
  }
  return `${prefix}_${digits.toString('latin1')}`;
}

export const AFTER_ALL_IDS = '~';

/** What sorts before every id that is made at this time or later, and after all others. */
export function firstIdAt(prefix: string, at: number): string {
  writeDigits(Math.min(Math.max(at, 0), 32 ** TIME_DIGITS - 1), 0, TIME_DIGITS, bound);
  return `${prefix}_${bound.toString('latin1')}`;
}

/** When an id was made, in epoch milliseconds. */
export function timeOf(id: string): number {
  const start = id.indexOf('_') + 1;
  return [...id.slice(start, start + TIME_DIGITS)].reduce((sum, digit) => sum * 32 + ALPHABET.indexOf(digit), 0);
}
