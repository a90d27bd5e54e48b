import { parseStepwise } from './json-stepwise';
import { allAtOnce, eachStepwise, type Stepwise } from './stepwise';

// A loop over a string's escapes would overflow the pattern engine's stack on a few million of them.
const TOKENS = /".*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/gs;

const rounds = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/** A whole number that a double would round, such as a 64-bit id, becomes text with all its digits. */
export function* parseExactlyStepwise(text: string): Stepwise<unknown> {
  const value = yield* parseStepwise(text);
  if (!/\d{16}/.test(text)) return value;
  let [quoted, done] = ['', 0];
  yield* eachStepwise(text.matchAll(TOKENS), ({ 0: token, index }) => {
    if (!rounds(token)) return;
    quoted += `${text.slice(done, index)}"${token}"`;
    done = index + token.length;
  });
  return done === 0 ? value : yield* parseStepwise(quoted + text.slice(done));
}

export const parseExactly = (text: string) => allAtOnce(parseExactlyStepwise(text));
