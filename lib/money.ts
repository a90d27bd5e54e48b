/** An integer of cents (2 places), micros (6) or nanos (9) as dollars, with no rounding and at least two places. */
export function decimal(amount: number, places: number): string {
  const digits = `${Math.abs(amount)}`.padStart(places + 1, '0');
  const fraction = digits.slice(-places).replace(/0+$/, '').padEnd(2, '0');
  return `${amount < 0 ? '-' : ''}${digits.slice(0, -places)}.${fraction}`;
}

export const dollars = (amount: number, places = 2) =>
  decimal(amount, places).replace(/\d+/, (whole) => `$${Number(whole).toLocaleString('en-US')}`);

/** The reverse of `decimal`. It gives nothing for text that is no amount, or has too many places. */
export function parseDecimal(text: string, places: number): number | undefined {
  const [, whole, fraction = ''] = /^(\d*)(?:\.(\d*))?$/.exec(text.trim()) ?? [];
  return whole === undefined || fraction.length > places ? undefined : Number(whole + fraction.padEnd(places, '0'));
}
