import { exactSearch, MetricKind } from 'usearch';
import { quantise } from '../vector';
import { Best, DROPPED, withRoom } from './arrays';

const BLOCK_BYTES = 48 * 2 ** 20;
/** Where fewer of a block's rows than this are allowed, copying them out costs less than scanning all. */
const SPARSE = 0.1;
const GATHERED_ROWS = 4096;

class Block {
  data = new Int8Array(0);
  readonly rows: number[] = [];

  vectorAt(place: number, dimensions: number): Int8Array {
    return this.data.subarray(place * dimensions, (place + 1) * dimensions);
  }

  add(row: number, vector: Int8Array): void {
    this.data = withRoom(this.data, (this.rows.length + 1) * vector.length, BLOCK_BYTES);
    this.data.set(vector, this.rows.length * vector.length);
    this.rows.push(row);
  }

  /** The nearest rows, each with its closeness. usearch reads from the start of a buffer, whatever a view's offset. */
  scan(query: Int8Array, count: number): [number, number][] {
    const { rows } = this;
    const data = this.data.subarray(0, rows.length * query.length);
    const { keys, distances } = exactSearch(data, query, query.length, Math.min(count, rows.length), MetricKind.Cos, 1);
    return Array.from(keys, (place, rank) => [rows[Number(place)] as number, -(distances[rank] as number)]);
  }

  /** The same among the allowed rows only, none of which is missed. */
  scanAllowed(query: Int8Array, count: number, allowed: Uint8Array): [number, number][] {
    const { rows } = this;
    let open = 0;
    for (let place = 0; place < rows.length; place++) open += allowed[rows[place] as number] as number;
    if (open >= rows.length * SPARSE) {
      const depth = Math.min(count + rows.length - open, Math.ceil((2 * count * rows.length) / open));
      const found = this.scan(query, depth).filter(([row]) => allowed[row]);
      if (found.length >= Math.min(count, open)) return found;
    }
    const found: [number, number][] = [];
    for (let place = 0; open > 0; place++) {
      if (!allowed[rows[place] as number]) continue;
      gathered.add(rows[place] as number, this.vectorAt(place, query.length));
      if (--open > 0 && gathered.rows.length < GATHERED_ROWS) continue;
      found.push(...gathered.scan(query, count));
      gathered.rows.length = 0;
    }
    return found;
  }
}

/** Empty between scans. It is kept so that a query leaves no large array to collect. */
const gathered = new Block();

/** Exact search over vectors of 8 bits. There is no graph to build, and a filter cannot hide a neighbour. */
export class Vectors {
  private blocks: Block[] = [];
  private dimensions = 0;

  get bytes(): number {
    return this.blocks.reduce((sum, { rows }) => sum + rows.length * (this.dimensions + 8), 0);
  }

  /** Lets go of the blocks that hold only such rows. */
  dropWhere(isNeedless: (lastRow: number) => boolean): void {
    this.blocks = this.blocks.filter(({ rows }) => !isNeedless(rows.at(-1) as number));
  }

  nearest(vector: Float32Array, count: number, allowed: Uint8Array | undefined): number[] {
    const query = quantise(vector);
    const best = new Best(count);
    for (const block of this.blocks) {
      const found = allowed ? block.scanAllowed(query, count, allowed) : block.scan(query, count);
      for (const [row, closeness] of found) best.offer(row, closeness);
    }
    return best.rows;
  }

  renumber(places: Int32Array): void {
    const old = this.blocks.splice(0);
    for (let block = old.shift(); block; block = old.shift()) {
      for (const [at, row] of block.rows.entries()) {
        if (places[row] !== DROPPED) this.add(places[row] as number, block.vectorAt(at, this.dimensions));
      }
    }
  }

  add(row: number, vector: Int8Array): void {
    this.dimensions = vector.length;
    let block = this.blocks.at(-1);
    if (!block || (block.rows.length + 1) * vector.length > BLOCK_BYTES) {
      const next = new Block();
      // A store that has filled one block is likely to fill another, and growing leaves copies behind.
      if (block) next.data = new Int8Array(BLOCK_BYTES);
      this.blocks.push(next);
      block = next;
    }
    block.add(row, vector);
  }
}
