import { parsers } from '@/lib/documents/parser/pool';
import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import { acceptInput, type InputField } from '@/lib/graph/inputs';
import { asText, isObject, type JsonObject, parseJson } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { WorkspaceServices } from '..';
import { tooManyCases } from '.';
import { type SheetImport, type TestCase, testCase } from './schema';

type Read = (cell: unknown) => unknown;

const invalid = (message: string) => new MillraceError('INVALID_REQUEST', message);
const split = (separator: RegExp) => (cell: unknown) =>
  asText(cell)
    .split(separator)
    .map((part) => part.trim())
    .filter(Boolean);

function json(cell: unknown): unknown {
  const value = typeof cell === 'string' ? parseJson(cell) : cell;
  if (value === undefined) throw invalid(`"${cell}" is not JSON.`);
  return value;
}

/** A comma before three digits may be a decimal mark or may group thousands, so that is not guessed at. */
function number(cell: unknown): number {
  const text = String(cell)
    .trim()
    .replace(/,(?!\d{3}$)(?=\d+$)/, '.');
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) return Number(text);
  throw invalid(`"${cell}" is not a plain number. Write it as 1234.5, with no unit or grouping.`);
}

/** Beside `1,5`, `1.200` is more likely twelve hundred. */
function refuseMixedMarks(rows: JsonObject[], columns: [string, Column][]): void {
  const numeric = columns.filter(([, [, , read]]) => read === number);
  const cells = rows.flatMap((row, index) =>
    numeric.map(([heading]) => ({ place: `Case ${index + 1}, column "${heading}"`, cell: row[heading] })),
  );
  const first = (pattern: RegExp) => cells.find(({ cell }) => typeof cell === 'string' && pattern.test(cell));
  const [comma, grouped] = [first(/,/), first(/^\s*[+-]?[1-9]\d{0,2}\.\d{3}\s*$/)];
  if (comma && grouped)
    throw invalid(
      `${grouped.place}: "${grouped.cell}" may group thousands, since the sheet also has "${comma.cell}". Write numbers as 1234.5.`,
    );
}

function boolean(cell: unknown): boolean {
  if (!/^(true|yes|1|false|no|0)$/i.test(String(cell).trim())) throw invalid(`"${cell}" is neither true nor false.`);
  return /^[ty1]/i.test(String(cell).trim());
}

/** One word decides every approval. */
const approvals: Read = (cell) =>
  /^\s*[a-z]+\s*$/i.test(asText(cell)) ? [{ step: '*', decision: asText(cell).trim().toLowerCase() }] : json(cell);

const AS_TYPE: Record<InputField['type'], Read> = {
  ...{ any: (cell) => cell, text: asText, file: asText },
  ...{ number, boolean, list: json, object: json },
};

type Column = [part: 'case' | 'expect' | 'input', member: string, read: Read];

/** By heading, in lower case and without spaces or signs. */
const COLUMNS = new Map<string, Column>([
  ['case', ['case', 'name', asText]],
  ['name', ['case', 'name', asText]],
  ['input', ['case', 'input', (cell) => (/^\s*\{/.test(asText(cell)) ? json(cell) : { message: asText(cell) })]],
  ['approvals', ['case', 'approvals', approvals]],
  ['mocks', ['case', 'mocks', json]],
  ['exact', ['expect', 'exact', asText]],
  ['expected', ['expect', 'exact', asText]],
  ['contains', ['expect', 'contains', split(/[\r\n]/)]],
  ['regex', ['expect', 'regex', asText]],
  ['schema', ['expect', 'schema', json]],
  ['rubric', ['expect', 'rubric', asText]],
  ['visits', ['expect', 'visits', split(/[\s,;]/)]],
  ['avoids', ['expect', 'avoids', split(/[\s,;]/)]],
  ['maxcostusd', ['expect', 'maxCostUsd', number]],
  ['maxseconds', ['expect', 'maxSeconds', number]],
  ['failswith', ['expect', 'failsWith', asText]],
]);

const plain = (heading: string) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** An input that the workflow declares comes before a heading of the same name. */
function columnOf(heading: string, declared: InputField[]): Column {
  const input =
    declared.find(({ name }) => name === heading) ?? declared.find(({ name }) => plain(name) === plain(heading));
  if (input) return ['input', input.name, AS_TYPE[input.type]];
  return COLUMNS.get(plain(heading)) ?? ['input', plain(heading) === 'message' ? 'message' : heading, AS_TYPE.any];
}

function at<Value>(place: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof MillraceError ? invalid(`${place}: ${error.message}`) : error;
  }
}

function caseOf(row: JsonObject, place: number, columns: [string, Column][]): TestCase {
  const parts: Record<Column[0], [string, unknown][]> = { case: [], expect: [], input: [] };
  for (const [heading, [part, member, read]] of columns) {
    if (asText(row[heading] ?? '').trim() === '') continue;
    parts[part].push([member, at(`Case ${place}, column "${heading}"`, () => read(row[heading]))]);
  }
  const { input, ...rest } = Object.fromEntries(parts.case);
  const { data, error } = testCase.safeParse({
    name: `Case ${place}`,
    ...rest,
    input: { ...(isObject(input) && input), ...Object.fromEntries(parts.input) },
    expect: Object.fromEntries(parts.expect),
  });
  if (data) return data;
  throw invalid(`Case ${place}, ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
}

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|average)\s*:?$/i;
const FIGURE = /^(?:=.*|[^\p{L}]*)$/su;

/** A spreadsheet's last row of sums: its label, and otherwise only figures or formulas. */
function isTotal(row: JsonObject | undefined, headings: string[]): boolean {
  const [label = '', ...rest] = headings.map((heading) => asText(row?.[heading] ?? '').trim()).filter(Boolean);
  return TOTAL.test(label) && rest.every((cell) => FIGURE.test(cell));
}

/** Adds a case for each row of an uploaded sheet, or none if a row is wrong. */
export async function addSheet(workspace: WorkspaceServices, workflowId: string, fileId: string): Promise<SheetImport> {
  const { inputs: declared } = compile((await workspace.workflows.get(workflowId)).file, catalogue);
  const { name, content, mediaType } = await workspace.files.read(fileId);
  const reader = { workspaceId: workspace.id, signal: new AbortController().signal };
  const sheet = await parsers
    .run('readSheet', { name, bytes: content, contentType: mediaType }, reader)
    .catch((error) => {
      throw error instanceof MillraceError && !error.transient ? invalid(error.message) : error;
    });
  const hasTotal = sheet.rows.length > 1 && isTotal(sheet.rows.at(-1), sheet.columns);
  if (hasTotal) sheet.rows.pop();
  if (sheet.rows.length === 0) throw invalid(`${name} has no rows below its headings. Write one case in each row.`);
  if (sheet.rows.length > LIMITS.testCases) throw tooManyCases();

  const columns = sheet.columns.map((heading): [string, Column] => [heading, columnOf(heading, declared)]);
  const cases = sheet.rows.map((row, index) => caseOf(row, index + 1, columns));
  refuseMixedMarks(sheet.rows, columns);
  for (const [index, { input }] of cases.entries()) at(`Case ${index + 1}`, () => acceptInput(declared, input));
  await workspace.testSets.add(workflowId, cases);
  const inputs = columns.flatMap(([, [part, member]]) => (part === 'input' ? member : []));
  return { added: cases.length, inputs, ...(hasTotal && { totalLeftOut: true }) };
}
