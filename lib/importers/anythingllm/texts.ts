import { member, verbatim } from '../translation';

/** What a variable of the flow stands for at some step. */
export interface Meaning {
  /** An expression, or for a secret the reference to its credential. */
  source: string;
  isSecret?: boolean;
  isText?: boolean;
}

// Its builder saves ${x}, and its manual writes {{x}}.
const REFERENCE = /\$\{([^{}]{1,500})\}|\{\{([^{}]{1,500})\}\}/g;
const PART = /\[\s*(['"]?)(.*?)\1\s*\]|[^.[\]]+/g;

/** `a.b[0]['c-d']` is a, b, 0 and c-d. */
function partsOf(path: string): (string | number)[] {
  return [...path.trim().matchAll(PART)].map(([name, , key = name], index) =>
    index > 0 && /^\d+$/.test(key) ? Number(key) : key,
  );
}

export const namesIn = (text: string) =>
  [...text.matchAll(REFERENCE)].map(([, built, written]) => partsOf(built ?? written ?? '')[0]);

/** `unknown` hears of each reference that names no variable. It stays text, as it does there. */
export function translateText(
  text: string,
  scope: ReadonlyMap<unknown, Meaning>,
  unknown: (written: string) => void,
  isJson = false,
): string {
  let [result, from, isQuoted] = ['', 0, false];
  for (const { 0: written, 1: built, 2: braced, index } of text.matchAll(REFERENCE)) {
    const [name, ...path] = partsOf(built ?? braced ?? '');
    const meaning = scope.get(name);
    if (!meaning) {
      unknown(written);
      continue;
    }
    const before = text.slice(from, index);
    for (const [token] of before.matchAll(/\\.|"/gs)) if (token === '"') isQuoted = !isQuoted;
    const read = meaning.source + path.map(member).join('');
    // There a text is pasted in, so outside quotes it is taken as JSON.
    const expression = isJson && !isQuoted && meaning.isText ? `JSON.parse(${read})` : read;
    result += verbatim(before) + (meaning.isSecret ? meaning.source : `{{ ${expression} }}`);
    from = index + written.length;
  }
  return result + verbatim(text.slice(from));
}
