type Numbers = Int8Array | Uint8Array | Uint32Array | Float32Array;

/** The array itself if it has room for `length`, or else a copy that has. */
export function withRoom<Kind extends Numbers>(array: Kind, length: number, most = Number.POSITIVE_INFINITY): Kind {
  if (length <= array.length) return array;
  const Same = array.constructor as new (length: number) => Kind;
  // The unwritten part of a large array takes no memory, but each copy left behind does until it is collected.
  const growth = array.byteLength > 2 ** 20 ? 4 : 2;
  const larger = new Same(Math.min(Math.max(length, array.length * growth), most));
  larger.set(array);
  return larger;
}

/** In a renumbering of rows, the place of one that is dropped. */
export const DROPPED = -1;

/** The rows with the highest scores, best first. Of two equal ones, the first offered wins. */
export class Best {
  readonly rows: number[] = [];
  private readonly scores: number[] = [];
  /** What a score must pass to get in. */
  floor = Number.NEGATIVE_INFINITY;

  constructor(private readonly size: number) {}

  offer(row: number, score: number): void {
    if (score <= this.floor) return;
    const { rows, scores, size } = this;
    let at = Math.min(rows.length, size - 1);
    for (; at > 0 && (scores[at - 1] as number) < score; at--) {
      rows[at] = rows[at - 1] as number;
      scores[at] = scores[at - 1] as number;
    }
    rows[at] = row;
    scores[at] = score;
    if (rows.length === size) this.floor = scores[size - 1] as number;
  }
}
