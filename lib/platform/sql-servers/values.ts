const SIGNIFICANT_DIGITS = 15;

/** From the first digit that is not a zero to the last. */
const digitsOf = (text: string) => /^[^1-9e]*([1-9](?:\d*[1-9])?)?/.exec(text.replace('.', ''))?.[1];

/** A number that a double would round stays text, with all its digits. */
export function exactNumber(text: string): number | string {
  const value = Number(text);
  // It is exact if the double, written out to as many digits as doubles keep, has the same ones.
  const isExact = text.includes('.')
    ? digitsOf(text) === digitsOf(value.toExponential(SIGNIFICANT_DIGITS - 1)) &&
      Math.abs(value) <= Number.MAX_SAFE_INTEGER
    : Number.isSafeInteger(value);
  return isExact ? value : text;
}

/** ISO 8601 from SQL's spelling. It never passes through a Date, which would bring in this server's time zone. */
export const isoTime = (text: string) =>
  text
    .replace(' ', 'T')
    .replace(/\+00$/, 'Z')
    .replace(/(?<=:\d\d.*[+-]\d\d)$/, ':00');
