import { termsOf, wordsOf } from './terms';

const TERM_BYTES = 96;
const KNOWN_WORDS = 100_000;
/** A slot is a word of up to 15 letters and digits, at 6 bits each in three cells, and then its term. */
const [CELLS, PER_CELL] = [4, 5];
const [FEWEST_SLOTS, MOST_SLOTS] = [2 ** 6, 2 ** 18];
/** From 1 for a letter or digit of ASCII, in either case, and 0 for the rest. */
const LETTERS = Uint8Array.from({ length: 128 }, (_, code) => Number.parseInt(String.fromCharCode(code), 36) + 1 || 0);

/** Stemming takes far longer than a look-up. One cache serves all stores. */
const analysed = new Map<string, string[]>();
/** A piece of a string keeps the whole alive. */
const detached = (text: string) => Buffer.from(text).toString();

function analyse(word: string): string[] {
  let terms = analysed.get(word);
  if (terms) return terms;
  if (/^\d{1,64}$/.test(word)) return [detached(word)];
  terms = termsOf(word).map(detached);
  if (analysed.size === KNOWN_WORDS) analysed.clear();
  if (terms.length <= 1 && word.length <= 32) analysed.set(detached(word), terms);
  return terms;
}

/** Numbers a store's terms from 0. Making a string of each word would take most of the time of building an index. */
export class Lexicon {
  readonly terms = new Map<string, number>();
  /** Recent words. Of two that want one slot, the later has it. */
  private slots = new Int32Array(FEWEST_SLOTS * CELLS);

  get bytes(): number {
    return this.terms.size * TERM_BYTES + this.slots.byteLength;
  }

  numberOf(term: string): number {
    let number = this.terms.get(term);
    if (number === undefined) {
      number = this.terms.size;
      this.terms.set(term, number);
    }
    return number;
  }

  /** The number of each term of the text, in order. */
  read(text: string): number[] {
    const slots = this.slots.length / CELLS;
    if (slots < MOST_SLOTS && slots < this.terms.size * 4) this.slots = new Int32Array(slots * 4 * CELLS);
    const numbers: number[] = [];
    if (Buffer.byteLength(text) === text.length) this.readAscii(text, numbers);
    else {
      for (const word of wordsOf(text)) {
        if (/^[a-z\d]+$/.test(word)) this.readAscii(word, numbers);
        else for (const term of analyse(word)) numbers.push(this.numberOf(term));
      }
    }
    return numbers;
  }

  private readAscii(text: string, numbers: number[]): void {
    const { slots } = this;
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let first = 0;
      let second = 0;
      let third = 0;
      for (; at < text.length; at++) {
        const letter = LETTERS[text.charCodeAt(at)] as number;
        if (letter === 0) break;
        if (at - start < PER_CELL) first = (first << 6) | letter;
        else if (at - start < 2 * PER_CELL) second = (second << 6) | letter;
        else third = (third << 6) | letter;
      }
      if (at === start) continue;
      const mixed = Math.imul(first ^ Math.imul(second ^ Math.imul(third, 0x27d4eb2f), 0x85ebca6b), 0x9e3779b1);
      const slot = ((mixed >>> 14) * CELLS) & (slots.length - 1);
      const fits = at - start <= 3 * PER_CELL;
      if (fits && slots[slot] === first && slots[slot + 1] === second && slots[slot + 2] === third) {
        numbers.push(slots[slot + 3] as number);
        continue;
      }
      const number = this.numberOf(analyse(text.slice(start, at).toLowerCase())[0] as string);
      if (fits) slots.set([first, second, third, number], slot);
      numbers.push(number);
    }
  }
}
