/** A name without its case and its separators. */
export const bareName = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether two names differ at most by case, separators, and one letter after the first: added, changed or swapped. */
export function isSpeltLike(one: string, other: string): boolean {
  const [a, b] = [bareName(one), bareName(other)];
  if (a === b) return true;
  let same = 0;
  while (a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return same > 0 && (x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1) || isSwap);
}
