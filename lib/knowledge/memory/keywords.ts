import { DROPPED, withRoom } from './arrays';
import { Lexicon } from './lexicon';
import { Postings } from './postings';
import { queryTerms } from './terms';

const [K1, B] = [1.2, 0.75];
/** A posting is a row, and in its low bits how often the term is in it. BM25 has all but saturated by then. */
const COUNT_BITS = 6;
const MOST_COUNT = 2 ** COUNT_BITS - 1;

/** One for all queries. At a million rows, a new one each time keeps the collector going through the whole heap. */
let scratch = new Float32Array(0);

/** BM25 over one store. Scores depend only on the rows that are live, so every process gives the same. */
export class Keywords {
  private lexicon = new Lexicon();
  private postings = new Postings();
  private lengths = new Uint32Array(16);
  private counts = new Uint32Array(64);
  private rows = 0;
  private liveRows = 0;
  private liveLength = 0;

  get bytes(): number {
    return this.postings.bytes + this.lengths.byteLength + this.lexicon.bytes;
  }

  /** It becomes the next row. */
  add(text: string): void {
    const lists = this.lexicon.read(text);
    this.counts = withRoom(this.counts, this.lexicon.terms.size);
    const { counts } = this;
    for (const list of lists) (counts[list] as number)++;
    for (const list of lists) {
      if (counts[list] === 0) continue;
      this.postings.append(list, (this.rows << COUNT_BITS) | Math.min(counts[list] as number, MOST_COUNT));
      counts[list] = 0;
    }
    this.addRow(lists.length);
  }

  remove(row: number): void {
    this.liveRows--;
    this.liveLength -= this.lengths[row] as number;
  }

  /** The score of every row, live or not. It holds until the next call. */
  score(query: string, live: Uint8Array): Float32Array {
    const { lengths, liveRows } = this;
    scratch = withRoom(scratch, this.rows);
    const scores = scratch.subarray(0, this.rows).fill(0);
    const [base, perTerm] = [K1 * (1 - B), (K1 * B * liveRows) / (this.liveLength || 1)];
    for (const list of queryTerms(query).flatMap((term) => this.lexicon.terms.get(term) ?? [])) {
      const holders = this.holders(list, live);
      const weight = (K1 + 1) * Math.log(1 + (liveRows - holders + 0.5) / (holders + 0.5));
      this.postings.read(list, (pool, from, to) => {
        for (let at = from; at < to; at++) {
          const row = (pool[at] as number) >>> COUNT_BITS;
          const count = (pool[at] as number) & MOST_COUNT;
          (scores[row] as number) += (weight * count) / (count + base + perTerm * (lengths[row] as number));
        }
      });
    }
    return scores;
  }

  renumbered(places: Int32Array): Keywords {
    const next = new Keywords();
    for (const [term, list] of this.lexicon.terms) {
      let kept: number | undefined;
      this.postings.read(list, (pool, from, to) => {
        for (let at = from; at < to; at++) {
          const place = places[(pool[at] as number) >>> COUNT_BITS] as number;
          if (place === DROPPED) continue;
          kept ??= next.lexicon.numberOf(term);
          next.postings.append(kept, (place << COUNT_BITS) | ((pool[at] as number) & MOST_COUNT));
        }
      });
    }
    for (const [row, place] of places.entries()) if (place !== DROPPED) next.addRow(this.lengths[row] as number);
    return next;
  }

  private holders(list: number, live: Uint8Array): number {
    if (this.liveRows === this.rows) return this.postings.count(list);
    let holders = 0;
    this.postings.read(list, (pool, from, to) => {
      for (let at = from; at < to; at++) holders += live[(pool[at] as number) >>> COUNT_BITS] as number;
    });
    return holders;
  }

  private addRow(length: number): void {
    this.lengths = withRoom(this.lengths, this.rows + 1);
    this.lengths[this.rows++] = length;
    this.liveRows++;
    this.liveLength += length;
  }
}
