import type { Found } from './definition';

/** A number is known by this many of its last digits, which no prefix or grouping changes. */
const TAIL = 7;
const WHEEL = 10 ** TAIL;
const SEPARATORS = ' .-()';

type Known = Map<number, { kind: Found['kind']; length: number }>;

function knownNumbers(text: string, findings: Found[]): Known {
  const known: Known = new Map();
  for (const { kind, start, end } of findings) {
    if (kind === 'email') continue;
    const written = text.slice(start, end);
    const digits = (kind === 'phone' ? written.replace(/(?:x|ext).*/i, '') : written).replace(/\D/g, '');
    if (digits.length >= TAIL) known.set(Number(digits.slice(-TAIL)), { kind, length: digits.length });
  }
  return known;
}

function repeatsBetween(text: string, from: number, to: number, known: Known): Found[] {
  const repeats: Found[] = [];
  let places: number[] = [];
  let tail = 0;
  for (let at = from; at < to; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) {
      if (places.length > 0 && !SEPARATORS.includes(text.charAt(at))) places = [];
      continue;
    }
    tail = (tail * 10 + digit) % WHEEL;
    const number = places.push(at) >= TAIL && known.get(tail);
    if (!number) continue;
    const [start, last] = [places.at(-number.length) ?? places[0] ?? at, repeats.at(-1)];
    if (last && last.start <= start && start < last.end) last.end = at + 1;
    else repeats.push({ kind: number.kind, start, end: at + 1 });
  }
  return repeats;
}

/** The other places of the numbers that were found, where no word or grouping gave them away. `hidden` is in order. */
export function* findRepeats(text: string, findings: Found[], hidden: Found[]): Generator<Found> {
  const known = knownNumbers(text, findings);
  if (known.size === 0) return;
  for (let gap = 0; gap <= hidden.length; gap++) {
    yield* repeatsBetween(text, hidden[gap - 1]?.end ?? 0, hidden[gap]?.start ?? text.length, known);
  }
}
