export type Engine = 'postgresql' | 'mysql';

/** Stands for a value while the statement is read. Neither database takes this character in a statement. */
export const SLOT = '\0';

/** Where a text, a quoted name or a comment opens. A name is taken whole, since it may hold a `$` or end in `e`. */
const OPENINGS: Record<Engine, RegExp> = {
  postgresql: /[eE]?'|"|--|\/\*|\0|\$(?:[\p{L}_][\p{L}\d_]*)?\$|([\p{L}_][\p{L}\d_$]*)/gu,
  mysql: /['"`#\0]|--(?=\s)|\/\*/g,
};

/** Where the first of `marks` after `from` that `closes` ends. What never closes runs to the end, so nothing is read twice. */
function past(text: string, from: number, marks: RegExp, closes: (mark: string) => boolean): number {
  marks.lastIndex = from;
  for (let found = marks.exec(text); found; found = marks.exec(text)) if (closes(found[0])) return marks.lastIndex;
  return text.length;
}

function endOf(engine: Engine, text: string, opening: string, from: number): number {
  const isMysql = engine === 'mysql';
  if (opening === SLOT) return from;
  if (opening === '--' || opening === '#') return past(text, from, isMysql ? /\n/g : /[\n\r]/g, () => true);
  if (opening === '/*') {
    let depth = 1;
    return past(text, from, isMysql ? /\*\//g : /\/\*|\*\//g, (mark) => {
      depth += mark === '/*' ? 1 : -1;
      return depth === 0;
    });
  }
  if (opening.startsWith('$')) {
    const at = text.indexOf(opening, from);
    return at < 0 ? text.length : at + opening.length;
  }
  const quote = opening.at(-1);
  const hasEscapes = isMysql ? quote !== '`' : opening.length > 1;
  return past(text, from, new RegExp(`${hasEscapes ? '\\\\.|' : ''}${quote}{1,2}`, 'gs'), (mark) => mark === quote);
}

/** Replaces each slot that stands free, and each text, quoted name and comment, which would hide a slot from the server. */
export function replaceTokens(engine: Engine, text: string, replace: (token: string) => string): string {
  const openings = new RegExp(OPENINGS[engine]);
  let [result, from] = ['', 0];
  for (let found = openings.exec(text); found; found = openings.exec(text)) {
    const [opening, name] = found;
    if (name) continue;
    const end = endOf(engine, text, opening, openings.lastIndex);
    result += text.slice(from, found.index) + replace(text.slice(found.index, end));
    from = end;
    openings.lastIndex = end;
  }
  return result + text.slice(from);
}
