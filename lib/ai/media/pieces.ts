const SEGMENTERS = (['sentence', 'word', 'grapheme'] as const).map(
  (granularity) => new Intl.Segmenter(undefined, { granularity }),
);

/** Text that a segmenter needs after a place to judge whether a sentence ends there. */
const LOOKAHEAD = 64;

/** How much of the text's start fits in so many bytes. */
const fitting = (text: string, bytes: number) =>
  new TextEncoder().encodeInto(text.slice(0, bytes + 1), new Uint8Array(bytes)).read;

function lastBreak(text: string, limit: number): number {
  const window = text.slice(0, limit + LOOKAHEAD);
  for (const segmenter of SEGMENTERS) {
    const start = segmenter.segment(window).containing(limit)?.index;
    if (start) return start;
  }
  return limit;
}

/** The whole text, in pieces of at most `bytes` that end with a sentence, or with a word where a sentence is longer. */
export function piecesOf(text: string, bytes: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  for (let limit = fitting(rest, bytes); limit < rest.length; limit = fitting(rest, bytes)) {
    const end = lastBreak(rest, limit);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pieces, rest];
}
