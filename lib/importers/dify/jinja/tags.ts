import { Untranslatable } from '../../translation';

export const beyond = (what: string) =>
  new Untranslatable(`Its Jinja uses ${what}, which expressions here cannot mean.`);

/** Text, or the words of `{{ … }}` or `{% … %}`. */
export type Tag = { kind: 'text'; text: string } | { kind: 'value' | 'statement'; words: string[] };

const WORD =
  /\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+(?:\.\d+)?|[\p{L}_][\p{L}\p{N}_]*|-?[%}]\}|[=!<>]=|\/\/|\*\*|\S)/suy;

/** As Jinja does by default: every line ends in \n but the last, and a `-` in a tag eats the space beside it. */
export function tagsOf(written: string): Tag[] {
  const template = written.replace(/\r\n?/g, '\n').replace(/\n$/, '');
  const tags: Tag[] = [];
  const opening = /\{([{%#])(-?)/g;
  let [position, trims] = [0, false];
  const textUpTo = (end: number, trimsEnd: boolean) => {
    const text = trims ? template.slice(position, end).trimStart() : template.slice(position, end);
    tags.push({ kind: 'text', text: trimsEnd ? text.trimEnd() : text });
  };
  const skip = (pattern: RegExp) => {
    pattern.lastIndex = position;
    const match = pattern.exec(template);
    if (!match) throw beyond('a tag that is never closed');
    position = pattern.lastIndex;
    return match;
  };
  for (let match = opening.exec(template); match; match = opening.exec(template)) {
    textUpTo(match.index, match[2] === '-');
    position = opening.lastIndex;
    let closing: string;
    if (match[1] === '#') [closing] = skip(/-?#\}/g);
    else {
      const words: string[] = [];
      for (closing = skip(WORD)[1] ?? ''; !/^-?[%}]\}$/.test(closing); closing = skip(WORD)[1] ?? '')
        words.push(closing);
      if (match[1] === '%' && words.join() === 'raw' && closing === '%}') {
        const start = position;
        tags.push({ kind: 'text', text: template.slice(start, skip(/\{%\s*endraw\s*%\}/g).index) });
      } else tags.push({ kind: match[1] === '{' ? 'value' : 'statement', words });
    }
    trims = closing.startsWith('-');
    opening.lastIndex = position;
  }
  textUpTo(template.length, false);
  return tags;
}
