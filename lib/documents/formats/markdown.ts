import Turndown from 'turndown';
import { markdownTable } from './table';

/** As the HTML standard has it. */
const WIDEST_SPAN = 1000;
const cellTexts = new WeakMap<Node, string>();
const block = (text: string) => `\n\n${text}\n\n`;
const span = (cell: Element, name: string) => Math.min(Number(cell.getAttribute(name)) || 1, WIDEST_SPAN);

/** A cell that spans rows is repeated in each, so that every row reads by itself. */
function gridOf(table: HTMLTableElement): string[][] {
  const rows = Array.from(table.rows);
  const grid: string[][] = rows.map(() => []);
  for (const [top, { cells }] of rows.entries()) {
    let column = 0;
    for (const cell of Array.from(cells)) {
      while (grid[top]?.[column] !== undefined) column++;
      const width = span(cell, 'colspan');
      for (const row of grid.slice(top, top + span(cell, 'rowspan'))) {
        for (let at = 0; at < width; at++) row[column + at] = at === 0 ? (cellTexts.get(cell) ?? '') : '';
      }
    }
  }
  return grid.filter((row) => row.some((text) => text.trim() !== ''));
}

function table(content: string, element: HTMLElement): string {
  const isLayout = element.getAttribute('role') === 'presentation' || element.querySelector('table, h1, h2, pre');
  const grid = isLayout ? [] : gridOf(element as HTMLTableElement);
  if (!grid.some(({ length }) => length > 1)) return block(content);
  return block(element.querySelector('caption')?.textContent?.trim() ?? '') + block(markdownTable(grid));
}

function codeBlock(_: string, element: HTMLElement): string {
  for (const lineBreak of Array.from(element.querySelectorAll('br'))) lineBreak.replaceWith('\n');
  const code = (element.textContent ?? '').trimEnd();
  const fence = code.includes('```') ? '~~~~' : '```';
  return block(`${fence}\n${code}\n${fence}`);
}

/** The text is for models and for search, so nothing is escaped or stressed. Pictures leave only their descriptions. */
function converter(links: boolean): Turndown {
  const turndown = new Turndown({ headingStyle: 'atx', bulletListMarker: '-', hr: '---', br: '' });
  turndown.escape = (text) => text;
  const rule = (filter: Turndown.Filter, replacement: Turndown.ReplacementFunction) =>
    turndown.addRule(String(filter), { filter, replacement });
  rule('table', table);
  rule('pre', codeBlock);
  // Without a sign, 10 to the power of 6 would read as 106.
  rule(['sup', 'sub'], (content, { nodeName, previousSibling }) => {
    const joinsDigits = /\d$/.test(previousSibling?.textContent ?? '') && /^[-−]?\d/.test(content);
    return joinsDigits ? (nodeName === 'SUP' ? '^' : '_') + content : content;
  });
  rule(['s', 'del'], (content) => content.trim() && `~~${content}~~`);
  rule(['b', 'strong', 'i', 'em'], (content) => content);
  rule(
    ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
    (content, { nodeName }) =>
      content.trim() && block(`${'#'.repeat(Number(nodeName[1]))} ${content.replace(/\s+/g, ' ').trim()}`),
  );
  rule(['td', 'th'], (content, cell) => {
    cellTexts.set(cell, content);
    return block(content);
  });
  rule('img', (_, image) => ` ${image.getAttribute('alt') ?? ''} `.replace(/^\s+$/, ''));
  rule('a', (content, anchor) => {
    const href = anchor.getAttribute('href') ?? '';
    if (href.startsWith('#') && /^\s*[↑↩#¶^]\s*$/.test(content)) return '';
    return links && /^(https?|mailto):/.test(href) && href !== content ? `[${content}](${href})` : content;
  });
  return turndown;
}

const [WITH_LINKS, WITHOUT_LINKS] = [converter(true), converter(false)];

export function toMarkdown(html: string, { links }: { links: boolean }): string {
  return (links ? WITH_LINKS : WITHOUT_LINKS)
    .turndown(html)
    .replace(/\n([ \t]*\n)+/g, '\n\n')
    .trim();
}
