import { withRoom } from './arrays';

const LARGEST_SLICE = 1024;
const nextSize = (size: number) => Math.min(size * 2, LARGEST_SLICE);
const FIRST_SLICE = 2;
/** The cells that describe one list. */
const [HEAD, TAIL, END, SIZE, COUNT, CELLS] = [0, 1, 2, 3, 4, 5];

/**
 * Many growing lists of numbers in one array, since a million small arrays would cost more than their contents.
 * A list is a chain of slices of rising size. The cell after each slice says where the next begins.
 */
export class Postings {
  private pool = new Uint32Array(256);
  private used = 0;
  private lists = new Uint32Array(64 * CELLS);

  get bytes(): number {
    // Pages that were never written take no memory.
    return this.used * 4 + this.lists.byteLength;
  }

  count(list: number): number {
    return this.lists[list * CELLS + COUNT] ?? 0;
  }

  append(list: number, value: number): void {
    const at = list * CELLS;
    if (at >= this.lists.length) this.lists = withRoom(this.lists, at + CELLS);
    const { lists } = this;
    if (lists[at + TAIL] === lists[at + END]) this.addSlice(at);
    this.pool[(lists[at + TAIL] as number)++] = value;
    (lists[at + COUNT] as number)++;
  }

  /** Shows the list in order, a slice at a time. */
  read(list: number, visit: (pool: Uint32Array, from: number, to: number) => void): void {
    let from = this.lists[list * CELLS + HEAD] as number;
    for (let left = this.count(list), size = FIRST_SLICE; left > 0; left -= size, size = nextSize(size)) {
      visit(this.pool, from, from + Math.min(size, left));
      from = this.pool[from + size] as number;
    }
  }

  private addSlice(at: number): void {
    const { lists, used } = this;
    const isFirst = lists[at + COUNT] === 0;
    const size = isFirst ? FIRST_SLICE : nextSize(lists[at + SIZE] as number);
    this.used += size + 1;
    this.pool = withRoom(this.pool, this.used);
    if (isFirst) lists[at + HEAD] = used;
    else this.pool[lists[at + END] as number] = used;
    lists[at + TAIL] = used;
    lists[at + END] = used + size;
    lists[at + SIZE] = size;
  }
}
