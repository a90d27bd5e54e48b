/** A whole number that a double would round, such as a 64-bit id, becomes text with all its digits. */
export function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  const rounds = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  // A loop over a string's escapes would overflow the pattern engine's stack on a few million of them.
  const tokens = /".*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/gs;
  return JSON.parse(text.replace(tokens, (token) => (rounds(token) ? `"${token}"` : token)));
}
