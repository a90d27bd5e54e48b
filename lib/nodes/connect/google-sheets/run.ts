import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { asText } from '@/lib/json';
import { implement } from '../../runner';
import { callService, signedService, under } from '../service';
import { googleSheets } from './definition';
import { type Cells, givenRows, Table } from './table';

type Config = ConfigOf<typeof googleSheets>;

const TOP_ROWS = 200;

// Google leaves out what is zero, false or empty.
const properties = z.object({
  sheetId: z.number().default(0),
  title: z.string(),
  hidden: z.boolean().optional(),
  /** A sheet that is one chart has none. */
  gridProperties: z.object({ rowCount: z.number().default(0), columnCount: z.number().default(0) }).optional(),
});
const listing = z.object({ sheets: z.array(z.object({ properties })) });
const contents = z.object({ values: z.array(z.array(z.union([z.string(), z.number(), z.boolean()]))).default([]) });

function chooseSheet({ sheets }: z.output<typeof listing>, { sheet: name, spreadsheet }: Config) {
  const all = sheets.flatMap(({ properties: { gridProperties, ...sheet } }) =>
    gridProperties ? { ...sheet, ...gridProperties } : [],
  );
  const gid = /[#?&]gid=(\d+)/.exec(spreadsheet)?.[1];
  const found = all.find(({ sheetId, title, hidden }) =>
    name ? title.trim().toLowerCase() === name.trim().toLowerCase() : gid ? sheetId === Number(gid) : !hidden,
  );
  if (found) return found;
  const titles = all.map(({ title }) => `"${title}"`).join(', ');
  throw new MillraceError('UNKNOWN_SHEET', `The spreadsheet has no sheet "${name ?? gid}". It has ${titles}.`);
}

/** Each value says its type, so a text that begins with = stays text. */
function cellData(value: unknown) {
  if (value === undefined || value === null || value === '') return {};
  if (typeof value === 'number') return { userEnteredValue: { numberValue: value } };
  return { userEnteredValue: typeof value === 'boolean' ? { boolValue: value } : { stringValue: asText(value) } };
}

const rowData = (cells: Cells) => ({
  values: Array.from({ length: Math.max(-1, ...cells.keys()) + 1 }, (_, column) => cellData(cells.get(column))),
});

function plan(existing: Table, config: Config) {
  const rows = givenRows(config.rows);
  const names = existing.columns.size === 0 ? [...new Set(rows.flatMap(Object.keys))] : [];
  const table = names.length > 0 ? new Table([names], 1) : existing;
  const header: Cells[] = names.length > 0 ? [new Map(names.entries())] : [];
  const changes = rows.map((row) => table.cellsOf(row));
  if (config.operation === 'append' || changes.length === 0)
    return { table, header, found: new Map<number, Cells>(), added: changes };
  const { found, missing } = table.match(changes, config.key);
  const [absent] = missing.keys();
  if (absent !== undefined && config.ifMissing === 'fail') {
    throw new MillraceError(
      'KEY_NOT_FOUND',
      `No row has "${absent}" in the column "${config.key}", so nothing was changed.`,
    );
  }
  return { table, header, found, added: config.ifMissing === 'append' ? [...missing.values()] : [] };
}

export const runGoogleSheets = implement(googleSheets, async (config, step) => {
  const id = /\/d\/([\w-]+)/.exec(config.spreadsheet)?.[1] ?? config.spreadsheet.trim();
  if (!/^[\w-]+$/.test(id)) throw new MillraceError('INVALID_PARAMETER', 'Spreadsheet: give its link, or its id.');
  const base = under(config.baseUrl, `/v4/spreadsheets/${id}`);
  const service = signedService('Google Sheets', config.credential, step);

  const listed = await callService(service, { url: `${base}?fields=sheets.properties`, answer: listing });
  const { sheetId, title, rowCount, columnCount } = chooseSheet(listed, config);
  async function tableOf(rows = '') {
    const range = encodeURIComponent(`'${title.replaceAll("'", "''")}'${rows}`);
    const url = `${base}/values/${range}?valueRenderOption=UNFORMATTED_VALUE&dateTimeRenderOption=FORMATTED_STRING`;
    return new Table((await callService(service, { url, answer: contents })).values, config.headerRow);
  }
  // An append needs only the header, however long the sheet has grown.
  const topRows = (config.headerRow ?? 0) + TOP_ROWS;
  const isLong = config.operation === 'append' && rowCount > topRows;
  const top = isLong ? await tableOf(`!1:${topRows}`) : undefined;
  const existing = top?.columns.size ? top : await tableOf();
  if (config.operation === 'read')
    return { rows: existing.objects(), columns: [...existing.columns.keys()], sheet: title };

  const { table, header, found, added } = plan(existing, config);
  const fields = 'userEnteredValue';
  // Cell by cell, so that the formulas beside them stay. Google applies all of one batch or none.
  const requests: object[] = [...found].flatMap(([number, cells]) =>
    [...cells].map(([columnIndex, value]) => ({
      updateCells: {
        start: { sheetId, rowIndex: number - 1, columnIndex },
        rows: [{ values: [cellData(value)] }],
        fields,
      },
    })),
  );
  if (added.length > 0) {
    const start = { sheetId, rowIndex: (config.headerRow ?? 1) - 1, columnIndex: 0 };
    // Google adds rows for what is appended, and never a column.
    const length = table.columns.size - columnCount;
    if (length > 0) requests.push({ appendDimension: { sheetId, dimension: 'COLUMNS', length } });
    if (header.length > 0) requests.push({ updateCells: { start, rows: header.map(rowData), fields } });
    requests.push({ appendCells: { sheetId, rows: added.map(rowData), fields } });
  }
  if (requests.length > 0) {
    await callService(service, { url: `${base}:batchUpdate`, body: { requests }, writes: true, answer: z.object({}) });
  }
  return { columns: [...table.columns.keys()], sheet: title, updated: found.size, appended: added.length };
});
