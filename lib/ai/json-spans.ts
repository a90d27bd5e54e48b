const MAX_SPANS = 20;
const FENCE = /```\w*\s*$/;
/** After an object that one bracket too many has closed early. */
const MORE_MEMBERS = /^\s*,\s*"[^"]*"\s*:/;

/** A bracket that is followed by what JSON would have there, unlike `{name}` or `[link]`. */
const OPENING = /\{\s*(?:["'“}/]|[\p{L}_$][\p{L}\p{N}_$-]*\s*:|$)|\[\s*(?:["'“{[\]\d/-]|true|false|null|$)/gu;

/** Strings and comments. One that is never closed runs to the end. */
const TEXT =
  /".*?(?<!\\)(?:\\\\)*(?:"|\\?$)|(?<!\p{L})'.*?(?<!\\)(?:\\\\)*(?:'|\\?$)|“[^”]*”?|(?<!\w:)\/\/[^\n]*|\/\*.*?(?:\*\/|$)/gsu;
const TOKEN = new RegExp(`${TEXT.source}|[{}[\\]]`, TEXT.flags);

/** What is left of JSON, or near-JSON, without its strings and comments. */
export function withoutText(json: string): string {
  return json.replace(TEXT, ' ');
}

/** Just past the bracket that closes the one at `start`. */
function endOf(text: string, start: number): number | undefined {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    if (token[0] === '{' || token[0] === '[') depth++;
    else if ((token[0] === '}' || token[0] === ']') && --depth === 0) return TOKEN.lastIndex;
  }
  return undefined;
}

/**
 * The outermost objects and lists in a reply, as text that may still be malformed. Those in a code fence come first.
 * With a bracket left open, only those count, because part of a reply that was cut off must not pass for the whole.
 */
export function jsonSpans(reply: string): { spans: string[]; cutOff: boolean } {
  const fenced: string[] = [];
  const bare: string[] = [];
  OPENING.lastIndex = 0;
  for (let found = OPENING.exec(reply); found && fenced.length + bare.length < MAX_SPANS; found = OPENING.exec(reply)) {
    const before = reply.slice(Math.max(0, found.index - 40), found.index);
    const end = endOf(reply, found.index);
    if (end === undefined) return { spans: fenced, cutOff: true };
    if (MORE_MEMBERS.test(reply.slice(end, end + 200))) return { spans: fenced, cutOff: false };
    const span = reply.slice(found.index, end);
    // In the middle of a sentence, [1] is a footnote.
    const isProse = /^\[[^{"]*$/.test(span) && !/(?:^|[:\n])\s*$/.test(before);
    if (FENCE.test(before)) fenced.push(span);
    else if (!isProse) bare.push(span);
    OPENING.lastIndex = end;
  }
  return { spans: [...fenced, ...bare], cutOff: false };
}
