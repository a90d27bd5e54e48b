// A step's address is its node id, after those of the steps around it: `each[2]/sub/draft~3` is the third pass of a
// retry cycle over `draft`, in the workflow that `sub` calls, for the item with index 2.

/** The run's own record has the empty address. */
export const RUN = '';

export function stepAddress(prefix: string, nodeId: string, round: number): string {
  return round === 1 ? prefix + nodeId : `${prefix}${nodeId}~${round}`;
}

/** What the addresses inside one pass of a loop, or one keyed call of a step, begin with. */
export function innerPrefix(address: string, key: string | number): string {
  return key === '' ? `${address}/` : `${address}[${key}]/`;
}

export function nodeIdOf(address: string): string {
  return address.slice(address.lastIndexOf('/') + 1).replace(/~\d+$/, '');
}

/** The step that holds this one, or `RUN`. */
export function outerAddress(address: string): string {
  return address.slice(0, Math.max(address.lastIndexOf('/'), 0)).replace(/\[[^[]*\]$/, '');
}

export function isInside(address: string, outer: string): boolean {
  const next = outerAddress(address);
  return next === outer || (next !== RUN && isInside(next, outer));
}

/** What the address shares with the other steps of its pass or call. */
export function prefixOf(address: string): string {
  return address.slice(0, address.lastIndexOf('/') + 1);
}

/** The key that `innerPrefix` was given. */
export function keyOf(prefix: string): string {
  return /\[([^[]*)\]\/$/.exec(prefix)?.[1] ?? '';
}
