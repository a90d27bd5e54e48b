import type { ServerResponse } from 'node:http';
import { sendJson, serve } from './loopback';

const TOKEN = 'ya29.test-token-0123456789';
const isEmpty = (cell: unknown) => cell === undefined || cell === '';
const trimmed = <Item>(list: Item[], isBlank: (item: Item) => boolean) =>
  list.slice(0, list.findLastIndex((item) => !isBlank(item)) + 1);

interface Cell {
  userEnteredValue?: Record<string, unknown>;
}

interface Cells {
  rows: { values: Cell[] }[];
  fields?: string;
  sheetId?: number;
  start?: { sheetId?: number; rowIndex?: number; columnIndex?: number };
}

interface Change {
  updateCells?: Cells;
  appendCells?: Cells;
  appendDimension?: { dimension: string; sheetId: number; length: number };
}

function cellOf({ userEnteredValue: value = {} }: Cell) {
  if ('formulaValue' in value) return { formula: value.formulaValue };
  return value.stringValue ?? value.numberValue ?? value.boolValue ?? '';
}

/** Google Sheets API v4 for the spreadsheet `book`. `sheets` holds each sheet's rows by its title, and is changed in place. */
export async function fakeSheets(sheets: Record<string, unknown[][]>) {
  const titles = Object.keys(sheets);
  const faults: { method: string; answer(response: ServerResponse): unknown }[] = [];
  const widths = titles.map(() => 26);
  // Google gives no empty cells or rows at the end, and leaves out whatever is zero or empty.
  const valuesOf = (rows: unknown[][]) =>
    trimmed(
      Array.from(rows, (row = []) =>
        trimmed(
          Array.from(row, (cell) => cell ?? ''),
          isEmpty,
        ),
      ),
      (row) => row.length === 0,
    );

  /** Gives Google's complaint, if it has one. */
  function apply({ updateCells, appendCells, appendDimension }: Change) {
    if (appendDimension?.dimension === 'COLUMNS') {
      widths[appendDimension.sheetId] = (widths[appendDimension.sheetId] as number) + appendDimension.length;
      return;
    }
    const { rows, start, fields } = (updateCells ?? appendCells) as Cells;
    const sheetId = (start?.sheetId ?? appendCells?.sheetId) as number;
    const width = widths[sheetId] as number;
    if (!fields) return 'At least one field must be listed.';
    if (rows.some(({ values }) => (start?.columnIndex ?? 0) + values.length > width))
      return `Attempting to write column: ${width}, beyond the last requested column of: ${width - 1}`;
    const sheet = sheets[titles[sheetId] as string] as unknown[][];
    const top = start?.rowIndex ?? valuesOf(sheet).length;
    for (const [row, { values }] of rows.entries()) {
      const cells = sheet[top + row] ?? [];
      sheet[top + row] = cells;
      for (const [column, cell] of values.entries()) cells[(start?.columnIndex ?? 0) + column] = cellOf(cell);
    }
  }

  const server = await serve(({ method, url, headers, text }, response) => {
    const no = (code: number, message: string) => sendJson(response, { error: { code, message } }, code);
    const fault = faults.findIndex((entry) => entry.method === method);
    if (fault >= 0) return faults.splice(fault, 1)[0]?.answer(response);
    if (headers.authorization !== `Bearer ${TOKEN}`) return no(401, 'Request had invalid authentication credentials.');
    const [, id, rest = ''] = /^\/v4\/spreadsheets\/([\w-]+)([^?]*)/.exec(url) ?? [];
    if (id !== 'book') return no(404, 'Requested entity was not found.');
    if (rest === '') {
      const chart = { properties: { sheetId: 99, title: 'Chart', sheetType: 'OBJECT' } };
      return sendJson(response, {
        sheets: [
          chart,
          ...titles.map((title, sheetId) => ({
            properties: {
              title,
              ...(sheetId && { sheetId }),
              gridProperties: { rowCount: Math.max(1000, sheets[title]?.length ?? 0), columnCount: widths[sheetId] },
            },
          })),
        ],
      });
    }
    if (rest === ':batchUpdate' && method === 'POST') {
      const { requests } = JSON.parse(text);
      const complaint = requests.map(apply).find(Boolean);
      if (complaint) return no(400, complaint);
      return sendJson(response, { spreadsheetId: id, replies: requests.map(() => ({})) });
    }
    const range = decodeURIComponent(rest.replace('/values/', ''));
    const [, title = '', last = Infinity] = /^'((?:[^']|'')*)'(?:!1:(\d+))?$/.exec(range) ?? [];
    const rows = sheets[title.replaceAll("''", "'")]?.slice(0, Number(last));
    if (!rows) return no(400, `Unable to parse range: ${range}`);
    const values = valuesOf(rows);
    sendJson(response, { range, majorDimension: 'ROWS', ...(values.length > 0 && { values }) });
  });
  return { ...server, faults, credential: { type: 'bearer', value: TOKEN, hosts: [server.url] } };
}
