import { posix } from 'node:path';
import { Parser } from 'htmlparser2';
import { LIMITS } from '@/lib/limits';
import { damaged, tooLarge } from '../errors';
import { unpack } from '../formats/archive';
import type { Cell, Grid, Source } from '../types';
import { isFilled } from './header';
import { builtInFormat, numberReader } from './number-formats';

type Attributes = Record<string, string | undefined>;

interface Visitor {
  open?(tag: string, attributes: Attributes): void;
  /** `text` is what stands between the tags of an element that has no children. */
  close?(tag: string, text: string): void;
}

export interface Sheet {
  name: string;
  hidden: boolean;
  grid(): Grid;
}

const local = (name: string) => name.slice(name.indexOf(':') + 1);
const unescaped = (text: string) =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** False if the part is absent. */
function visit(source: Source, path: string, { open, close }: Visitor): boolean {
  const [content] = unpack(source, (name) => name === path.toLowerCase());
  if (!content) return false;
  let [text, phonetic] = ['', false];
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        text = '';
        phonetic ||= local(name) === 'rPh';
        open?.(local(name), attributes);
      },
      ontext(piece) {
        text += piece;
      },
      onclosetag(name) {
        if (!phonetic) close?.(local(name), text);
        phonetic &&= local(name) !== 'rPh';
      },
    },
    { xmlMode: true },
  );
  parser.end(new TextDecoder().decode(content).replaceAll('\r\n', '\n'));
  return true;
}

function sharedStrings(source: Source, path: string): string[] {
  const strings: string[] = [];
  let runs = '';
  visit(source, path, {
    close(tag, text) {
      if (tag === 't') runs += text;
      if (tag !== 'si') return;
      strings.push(unescaped(runs));
      runs = '';
    },
  });
  return strings;
}

/** The number format of each cell style. */
function formatsOf(source: Source, path: string): string[] {
  const custom = new Map<string | undefined, string | undefined>();
  const formats: string[] = [];
  let inCellStyles = false;
  visit(source, path, {
    open(tag, { numFmtId, formatCode }) {
      inCellStyles ||= tag === 'cellXfs';
      if (tag === 'numFmt') custom.set(numFmtId, formatCode);
      if (tag === 'xf' && inCellStyles) formats.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
    },
    close(tag) {
      inCellStyles &&= tag !== 'cellXfs';
    },
  });
  return formats;
}

function columnOf(address: string): number {
  return [...address.replace(/\d+$/, '')].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0) - 1;
}

/** Empty cells take no room, however many of them are styled. */
function gridOf(source: Source, path: string, read: (text: string, cell: Attributes) => Cell): Grid {
  const grid: Grid = [];
  let row: Grid[number] = { number: 0, cells: [] };
  let cell: Attributes = {};
  let [column, written, size] = [-1, '', 0];
  const exists = visit(source, path, {
    open(tag, attributes) {
      if (tag === 'row') [row, column] = [{ number: Number(attributes.r ?? row.number + 1), cells: [] }, -1];
      if (tag === 'c') [cell, column, written] = [attributes, attributes.r ? columnOf(attributes.r) : column + 1, ''];
    },
    close(tag, text) {
      // Some programs write formulas and leave it to the next one to work them out.
      if (tag === 'f' && cell.t !== 'str') row.cells[column] = '#NOT_CALCULATED';
      if (tag === 'v' || tag === 't') written += text;
      if (tag === 'c' && written !== '') row.cells[column] = read(written, cell);
      if (tag !== 'row' || !row.cells.some(isFilled)) return;
      grid.push(row);
      size += row.cells.length;
      if (size > LIMITS.sheetCells) throw tooLarge(source.name, `a sheet has more than ${LIMITS.sheetCells} cells`);
    },
  });
  if (!exists) throw damaged(source.name, 'one of its sheets is missing');
  return grid;
}

/** A formula gives the result that was saved with it. A sheet is parsed only when its grid is asked for. */
export function openXlsx(source: Source): Sheet[] {
  // By id, and by kind.
  const paths = new Map<string | undefined, string>();
  visit(source, 'xl/_rels/workbook.xml.rels', {
    open(_, { Id, Type = '', Target }) {
      if (Target) for (const key of [Id, posix.basename(Type)]) paths.set(key, posix.resolve('/xl', Target).slice(1));
    },
  });
  const listed: Attributes[] = [];
  let from1904 = false;
  visit(source, 'xl/workbook.xml', {
    open(tag, attributes) {
      if (tag === 'sheet')
        listed.push(Object.fromEntries(Object.entries(attributes).map(([key, value]) => [local(key), value])));
      from1904 ||= tag === 'workbookPr' && ['1', 'true'].includes(attributes.date1904 ?? '');
    },
  });
  const strings = sharedStrings(source, paths.get('sharedStrings') ?? '');
  const readers = formatsOf(source, paths.get('styles') ?? '').map((format) => numberReader(format, from1904));

  function read(text: string, { t: type = 'n', s: style = '0', r: address }: Attributes): Cell {
    if (type === 'b') return text === '1' || text === 'true';
    if (type === 'd') return text.replace(/(T00:00:00)?(\.0+)?Z?$/, '');
    if (type !== 's' && type !== 'n') return unescaped(text);
    const value = type === 's' ? strings[Number(text)] : Number(text);
    if (value === undefined || Number.isNaN(value)) throw damaged(source.name, `cell ${address} is damaged`);
    return typeof value === 'string' ? value : (readers[Number(style)]?.(value) ?? value);
  }

  return listed.map(({ name = '', state = 'visible', id }) => ({
    name,
    hidden: state !== 'visible',
    grid: () => gridOf(source, paths.get(id) ?? '', read),
  }));
}
