import { MillraceError } from '@/lib/errors';

export interface SplitOptions {
  by: 'characters' | 'sentences' | 'paragraphs';
  /** In UTF-16 units, as `length` counts. Only a single grapheme that is longer makes a chunk exceed it. */
  size: number;
  /** The most that a chunk repeats of the one before it. */
  overlap: number;
}

/** Finds the last place to cut that is at or before `limit`. */
type Cutter = (window: string, limit: number) => number;

/** Text that a segmenter needs after a place to judge it. Segmenters see windows, since each call copies its text. */
const LOOKAHEAD = 64;
const graphemes = new Intl.Segmenter('en', { granularity: 'grapheme' });
const words = new Intl.Segmenter('en', { granularity: 'word' });
const sentences = new Intl.Segmenter('en', { granularity: 'sentence' });

/** A line that goes on in lower case was wrapped, and ends no sentence. */
const unwrapped = (text: string) => text.replace(/(?<!\n)\r?\n(?=\p{Ll})/gu, (end) => ' '.repeat(end.length));
const startOf = (segments: Intl.Segments, place: number) => segments.containing(place)?.index ?? place;

/** Below the combining marks, no two characters join but CR and LF. */
const APART = /^(?!\r)[\0-\u02ff]{2}$/;
const atGrapheme: Cutter = (window, limit) =>
  APART.test(window.slice(limit - 1, limit + 1)) ? limit : startOf(graphemes.segment(window), limit);
const atWord: Cutter = (window, limit) => startOf(words.segment(window), limit);
const atSpace: Cutter = (window, limit) => /^[\s\S]*\S(?=\s)/.exec(window.slice(0, limit + 1))?.[0].length ?? 0;
const atSentence: Cutter = (window, limit) => {
  // The spaces after a sentence belong to it, and take no room in a chunk.
  const spaces = Math.max(0, window.slice(limit).search(/\S/));
  return startOf(sentences.segment(unwrapped(window)), limit + spaces);
};
const atParagraph: Cutter = (window, limit) => {
  const gaps = [...window.matchAll(/\r?\n[ \t]*\r?\n/g)];
  // A heading stays with what follows it.
  const afterHeading = (index: number) => /^#{1,6} /.test(window.slice(window.lastIndexOf('\n', index - 1) + 1, index));
  return gaps.findLast(({ index }) => index <= limit && !afterHeading(index))?.index ?? 0;
};

const CUTTERS = {
  characters: [atGrapheme],
  sentences: [atSentence, atSpace, atWord, atGrapheme],
  paragraphs: [atParagraph, atSentence, atSpace, atWord, atGrapheme],
};

/** White space, unless a mark sits on it. */
const SPACE = /\s*(?![\p{Grapheme_Extend}\p{Mc}\p{Emoji_Modifier}\u200d])/uy;

function afterSpace(text: string, place: number): number {
  SPACE.lastIndex = place;
  return place + (SPACE.exec(text)?.[0].length ?? 0);
}

function endOfGrapheme(text: string, start: number): number {
  for (let reach = LOOKAHEAD; ; reach *= 2) {
    const length = graphemes.segment(text.slice(start, start + reach)).containing(0)?.segment.length ?? 0;
    // The window may end in half a surrogate pair.
    if (length < reach - 1) return start + length;
  }
}

/** The coarsest cut that takes in something from `fresh` on. */
function endOfChunk(text: string, start: number, fresh: number, { by, size }: SplitOptions): number | undefined {
  if (start + size >= text.length) return text.length;
  const window = text.slice(start, start + size + LOOKAHEAD);
  for (const cut of CUTTERS[by]) {
    const place = cut(window, size);
    const end = start + (cut === atGrapheme ? place : atGrapheme(window, place));
    if (end > fresh) return end;
  }
  return undefined;
}

/** How much of the chunk's end is repeated: whole sentences if any fit, or else whole words. */
function repeated(chunk: string, { by, overlap }: SplitOptions): number {
  const from = chunk.length - overlap;
  if (overlap === 0 || from <= 0) return 0;
  for (const segmenter of by === 'characters' ? [graphemes] : [sentences, words]) {
    const before = segmenter.segment(segmenter === sentences ? unwrapped(chunk) : chunk).containing(from - 1);
    const after = before ? before.index + before.segment.length : chunk.length;
    // A word's punctuation is a segment of its own, and begins no chunk.
    const place = segmenter === words ? after + chunk.slice(after).search(/[^.,;:!?]|$/) : after;
    if (place < chunk.length && atGrapheme(chunk, place) === place) return chunk.length - place;
  }
  return 0;
}

/**
 * Cuts a text into chunks that are as full as its paragraphs or sentences allow. Nothing is lost but the white space
 * between chunks, and by characters not even that.
 */
export function splitText(whole: string, options: SplitOptions): string[] {
  if (options.overlap >= options.size) {
    throw new MillraceError('INVALID_PARAMETER', 'Overlap: It must be smaller than the chunk size.');
  }
  const exact = options.by === 'characters';
  const text = exact ? whole : whole.trimEnd();
  const skip = (place: number) => (exact ? place : afterSpace(text, place));
  const chunks: string[] = [];
  for (let fresh = skip(0), start = fresh; fresh < text.length; ) {
    const end = endOfChunk(text, start, fresh, options) ?? (start === fresh ? endOfGrapheme(text, start) : undefined);
    if (end === undefined) {
      // The overlap left no room for anything new.
      start = fresh;
      continue;
    }
    const chunk = exact ? text.slice(start, end) : text.slice(start, end).trimEnd();
    chunks.push(chunk);
    fresh = skip(end);
    start = skip(start + chunk.length - repeated(chunk, options));
  }
  return chunks;
}
