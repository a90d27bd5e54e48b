const SIGNIFICANT_DIGITS = 15;

/** A number that a double would round stays text, with all its digits. */
export function exactNumber(text: string): number | string {
  const value = Number(text);
  const digits = text.replace(/\.(\d*?)0*$/, '$1').replace(/^-?0*/, '').length;
  const isExact = /\./.test(text) ? digits <= SIGNIFICANT_DIGITS : Number.isSafeInteger(value);
  return isExact ? value : text;
}

/** ISO 8601 from SQL's spelling. It never passes through a Date, which would bring in this server's time zone. */
export const isoTime = (text: string) =>
  text
    .replace(' ', 'T')
    .replace(/\+00$/, 'Z')
    .replace(/(?<=:\d\d.*[+-]\d\d)$/, ':00');
