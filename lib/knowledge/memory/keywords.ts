import { DROPPED, withRoom } from './arrays';
import { Postings } from './postings';
import { queryTerms, termsOf, wordsOf } from './terms';

const [K1, B] = [1.2, 0.75];
/** A posting is a row, and in its low bits how often the term is in it. BM25 has all but saturated by then. */
const COUNT_BITS = 6;
const MOST_COUNT = 2 ** COUNT_BITS - 1;
const TERM_BYTES = 96;
const KNOWN_WORDS = 100_000;

/** Stemming takes far longer than a look-up. One cache serves all stores. */
const analysed = new Map<string, string[]>();
/** A piece of a string keeps the whole alive. */
const detached = (text: string) => Buffer.from(text).toString();

function analyse(word: string): string[] {
  let terms = analysed.get(word);
  if (terms) return terms;
  terms = termsOf(word).map(detached);
  if (analysed.size === KNOWN_WORDS) analysed.clear();
  if (terms.length <= 1 && word.length <= 32) analysed.set(detached(word), terms);
  return terms;
}

/** BM25 over one store. Scores depend only on the rows that are live, so every process gives the same. */
export class Keywords {
  private terms = new Map<string, number>();
  private postings = new Postings();
  private lengths = new Uint32Array(16);
  private counts = new Uint32Array(64);
  private rows = 0;
  private liveRows = 0;
  private liveLength = 0;

  get bytes(): number {
    return this.postings.bytes + this.lengths.byteLength + this.terms.size * TERM_BYTES;
  }

  /** It becomes the next row. */
  add(text: string): void {
    const present: number[] = [];
    let length = 0;
    for (const word of wordsOf(text)) {
      for (const term of analyse(word)) {
        const list = this.terms.get(term) ?? this.learn(term);
        if ((this.counts[list] as number)++ === 0) present.push(list);
        length++;
      }
    }
    for (const list of present) {
      this.postings.append(list, (this.rows << COUNT_BITS) | Math.min(this.counts[list] as number, MOST_COUNT));
      this.counts[list] = 0;
    }
    this.addRow(length);
  }

  remove(row: number): void {
    this.liveRows--;
    this.liveLength -= this.lengths[row] as number;
  }

  /** The score of every row, live or not. */
  score(query: string, live: Uint8Array): Float32Array {
    const { lengths, liveRows } = this;
    const scores = new Float32Array(this.rows);
    const [base, perTerm] = [K1 * (1 - B), (K1 * B * liveRows) / (this.liveLength || 1)];
    for (const list of queryTerms(query).flatMap((term) => this.terms.get(term) ?? [])) {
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
    for (const [term, list] of this.terms) {
      let kept: number | undefined;
      this.postings.read(list, (pool, from, to) => {
        for (let at = from; at < to; at++) {
          const place = places[(pool[at] as number) >>> COUNT_BITS] as number;
          if (place === DROPPED) continue;
          kept ??= next.learn(term);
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

  private learn(term: string): number {
    const list = this.terms.size;
    this.terms.set(term, list);
    this.counts = withRoom(this.counts, list + 1);
    return list;
  }

  private addRow(length: number): void {
    this.lengths = withRoom(this.lengths, this.rows + 1);
    this.lengths[this.rows++] = length;
    this.liveRows++;
    this.liveLength += length;
  }
}
