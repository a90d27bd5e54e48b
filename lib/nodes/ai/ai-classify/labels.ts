export const OTHER = 'other';

const WRAPPING = new Set(' \t\r\n"\'`*.。“”‘’«»');

/** A label without what a model may add or change: case, quotes, emphasis and a full stop. */
export function bareLabel(text: string): string {
  let [start, end] = [0, text.length];
  while (WRAPPING.has(text.charAt(start))) start++;
  while (end > start && WRAPPING.has(text.charAt(end - 1))) end--;
  return text.slice(start, end).normalize().toLowerCase();
}
