import Papa from 'papaparse';
import { damaged } from '../errors';
import { decode } from '../formats/decode';
import type { Grid, Source } from '../types';
import { unguard } from './formula-guard';
import { commonest, isFilled, looksLikeHeader, PREVIEW_ROWS } from './header';

export interface CsvOptions {
  separator?: string;
  encoding?: string;
}

/** The earlier wins a tie: a comma is the likeliest to be part of a value. */
const SEPARATORS = ['\t', ';', ',', '|'];

const firstRows = (text: string, delimiter: string) =>
  Papa.parse<string[]>(text.slice(0, 2 ** 18), { delimiter, newline: '\n', preview: PREVIEW_ROWS });

/** The share of the first rows that this separator gives one width. */
function fitOf(text: string, delimiter: string): number {
  const { data, errors } = firstRows(text, delimiter);
  const rows = data.filter((cells) => cells.some(isFilled));
  const width = commonest(rows.map(({ length }) => length).filter((length) => length > 1));
  const first = rows.findIndex(({ length }) => length > 1);
  const header = rows[first];
  // One column whose values hold the separator, such as 1,5 or "Doe, Jane", has no header that holds it.
  const isProse = width === 2 && (!header || !looksLikeHeader(header) || header[1]?.startsWith(' '));
  if (!header || (first > 0 && isProse)) return 0;
  const share = rows.filter(({ length }) => length === width).length / rows.length;
  return share / (errors.length + 1) + Math.min(width, 10) / 1000 + (first === 0 ? 0.1 : 0);
}

function separatorOf(text: string): string {
  const [best] = SEPARATORS.map((separator) => ({ separator, fit: fitOf(text, separator) })).sort(
    (a, b) => b.fit - a.fit,
  );
  return best && best.fit > 0.25 ? best.separator : '\x1f';
}

const QUOTED = /"(?<=(?:^|[\r\n,;\t|]) *")[^"]*(?:""[^"]*)*"/.source;
const QUOTED_OR_LINE_END = new RegExp(`${QUOTED}|\\r\\n?`, 'g');

/** As a model writes it, or as it is copied from a chat. */
const unfenced = (text: string) => (/^\s*```\w*\n/.test(text) ? text.trim().replace(/^```\w*|\n```$/g, '') : text);

/** Spaces after separators are no part of the values if the first line of several cells has one after each. */
function unpadded(text: string, delimiter: string): string {
  const [, ...names] = firstRows(text, delimiter).data.find(({ length }) => length > 1) ?? [];
  if (!SEPARATORS.includes(delimiter) || names.length === 0 || !names.every((name) => name.startsWith(' ')))
    return text;
  const padding = new RegExp(`(${QUOTED})|(?<=[${delimiter}]) +`, 'g');
  return text.replace(padding, '$1');
}

/** Every cell stays text. */
export function readCsv(source: Source, { separator, encoding }: CsvOptions = {}): Grid {
  // Files that were joined or edited mix their line ends. Those inside a value are kept.
  const whole = decode(encoding ? { ...source, contentType: undefined } : source, encoding).replace(
    QUOTED_OR_LINE_END,
    (found) => (found[0] === '"' ? found : '\n'),
  );
  const [hint = '', hinted] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const text = unfenced(whole.slice(hint.length));
  const delimiter = separator ?? hinted ?? separatorOf(text);
  const { data, errors } = Papa.parse<string[]>(unpadded(text, delimiter), { delimiter, newline: '\n' });
  const [error] = errors;
  if (error) throw damaged(source.name, `a quotation mark in row ${(error.row ?? 0) + 1} is not closed`);
  const rows = data.map((cells, index) => ({ number: index + 1, cells: cells.map(unguard) }));
  return rows.filter(({ cells }) => cells.some(isFilled));
}
