import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import { readSheet } from '@/lib/documents/sheets/read';
import { writeSheet } from '@/lib/documents/sheets/write';
import { textRow, xlsx } from './files';

const rowsOf = async (content, options = {}) =>
  (await readSheet({ name: 'sheet', bytes: Buffer.from(content), ...options })).rows;
const CLEAN = [
  { sku: '007', name: 'Café' },
  { sku: '010', name: 'Tea' },
];
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['semicolons, a mark and empty rows', '\ufeffsku;name\r\n007;Café\r\n\r\n010;Tea\r\n;\r\n'],
  ['tabs in UTF-16', Buffer.from('\ufeffsku\tname\r\n007\tCafé\r\n010\tTea', 'utf16le')],
  ['pipes in Windows-1252', Buffer.from('sku|name\n007|Café\n010|Tea', 'latin1')],
  ['a separator hint', 'sep=;\nsku;name\n007;Café\n010;Tea'],
  ['mixed line ends', 'sku,name\r\n007,Café\n010,Tea\r'],
  ['a padded title', 'Stock list,\n,\nsku,name\n007,Café\n010,Tea\n'],
  ['a title with another separator in it', 'Stock, week 3\nsku;name\n007;Café\n010;Tea\n'],
  ['empty columns', ',sku,name,,\n,007,Café,,\n,010,Tea,,\n'],
  ['spaces around its names', ' sku ,name \n007,Café\n010,Tea'],
  ['a Markdown fence', '```csv\nsku,name\n007,Café\n010,Tea\n```\n'],
  ['a stray zero byte', 'sku,name\n007,Ca\0fé\n010,Tea'],
  ['a space after each comma', 'sku, name\n007, "Café"\n010, Tea'],
])('a CSV with %s reads like a clean one', async (_, content) => {
  expect(await rowsOf(content)).toEqual(CLEAN);
});

test.each([
  ['repeated and missing names lose no value', 'a,a,,a_2\n1,2,3,4,5', [{ a: '1', a_3: '2', C: '3', a_2: '4', E: '5' }]],
  ['an unnamed first column is no title', ',name\nx,Tea', [{ A: 'x', name: 'Tea' }]],
  ['notes above the header are skipped', 'Account,12\n\nday,item,fee\n1,Tea,2', [{ day: '1', item: 'Tea', fee: '2' }]],
  [
    'decimal commas are no separators',
    'a;b\n1,5;2,5\n3,5;4,5',
    [
      { a: '1,5', b: '2,5' },
      { a: '3,5', b: '4,5' },
    ],
  ],
  ['one column keeps its commas', 'price\n1,5\n2,5', [{ price: '1,5' }, { price: '2,5' }]],
  [
    'a short row is filled',
    'a,b,c\n1\n1,2,3',
    [
      { a: '1', b: '', c: '' },
      { a: '1', b: '2', c: '3' },
    ],
  ],
  ['quoted values keep everything', 'a,b\r\n"x,""y""\r\nz",5" nail', [{ a: 'x,"y"\r\nz', b: '5" nail' }]],
  ['a header alone gives no rows', 'a,b\n', []],
])('in a CSV, %s', async (_, content, rows) => {
  expect(await rowsOf(content)).toEqual(rows);
});

test('an open quotation mark fails and names its row', async () => {
  await expect(rowsOf('a,b\n1,"x\n2,y')).rejects.toThrow('row 2');
});

test('the header row, the separator and the encoding can be given', async () => {
  expect(await rowsOf('1,2\n3,4', { headerRow: 0 })).toEqual([
    { A: '1', B: '2' },
    { A: '3', B: '4' },
  ]);
  expect(await rowsOf('x,y\na,b\n1,2', { headerRow: 2 })).toEqual([{ a: '1', b: '2' }]);
  expect(await rowsOf('a;b,c\n1;2,3', { separator: ',' })).toEqual([{ 'a;b': '1;2', c: '3' }]);
  expect(await rowsOf(Buffer.from('a\n\xa3\xf3d\x9f', 'latin1'), { encoding: 'windows-1250' })).toEqual([
    { a: 'Łódź' },
  ]);
  await expect(rowsOf('a', { encoding: 'nope' })).rejects.toThrow('"nope"');
});

const cellsOf = async (cells, options) =>
  (await rowsOf(xlsx({ One: textRow('v') + cells.map((cell) => `<row>${cell}</row>`).join('') }, options))).map(
    ({ v }) => v,
  );

test.each(['UTC', 'America/Los_Angeles', 'Pacific/Kiritimati'])(
  'a date is the one in its cell, in both systems, on a server in %s',
  async (zone) => {
    vi.stubEnv('TZ', zone);
    for (const [from1904, day] of [
      [false, 45361],
      [true, 43899],
    ]) {
      const cells = [
        `<c s="1"><v>${day}</v></c>`,
        `<c s="2"><v>${day}.10416666666</v></c>`,
        '<c t="d"><v>2024-03-10T00:00:00</v></c>',
      ];
      expect(await cellsOf(cells, { formats: [14, 'dd.mm.yyyy hh:mm'], from1904 })).toEqual([
        '2024-03-10',
        '2024-03-10T02:30:00',
        '2024-03-10',
      ]);
    }
  },
);

test('times, durations and padded codes read as shown, and other numbers stay numbers', async () => {
  const formats = [20, '[h]:mm', '00000', '000\\-00', '0.00 "days"', '[Red]#,##0', '0.00E+00', 14];
  const cells = [0.375, 1.5, 501, 42, 2.5, 1200, 5, 1].map((value, at) => `<c s="${at + 1}"><v>${value}</v></c>`);
  expect(await cellsOf(cells, { formats })).toEqual([
    '09:00:00',
    '36:00:00',
    '00501',
    '000-42',
    2.5,
    1200,
    5,
    '1900-01-01',
  ]);
});

test('a formula gives its result, and rich text its letters', async () => {
  const cells = [
    '<c><f>1+2</f><v>3</v></c>',
    '<c t="str"><f>A1</f><v>a&amp;b</v></c>',
    '<c t="e"><v>#DIV/0!</v></c>',
    '<c t="b"><v>0</v></c>',
    '<c t="s"><v>0</v></c>',
  ];
  const strings = '<si><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si>';
  expect(await cellsOf(cells, { strings })).toEqual([3, 'a&b', '#DIV/0!', false, '東京']);
});

test('a formula that was saved without a result does not pass for an empty cell', async () => {
  expect(await cellsOf(['<c><f>1+2</f><v/></c>'], {})).toEqual(['#NOT_CALCULATED']);
});

test('a sheet is chosen by name or number, and by default is the first that shows something', async () => {
  const file = xlsx({ Hidden: textRow('h') + textRow('1'), Empty: '', Stock: textRow('s') + textRow('2') });
  expect(await rowsOf(file)).toEqual([{ s: '2' }]);
  expect(await rowsOf(file, { sheet: 'hidden' })).toEqual([{ h: '1' }]);
  expect(await rowsOf(file, { sheet: '3' })).toEqual([{ s: '2' }]);
  await expect(rowsOf(file, { sheet: 'Sales' })).rejects.toThrow('It has "Hidden", "Empty", "Stock".');
});

test('a cover page is not taken for the data', async () => {
  const file = xlsx({ About: textRow('Stock report') + textRow('Made on Monday'), Stock: textRow('a', 'b') });
  await expect(rowsOf(file)).rejects.toThrow('one of "About", "Stock"');
});

test('a cell in the far corner of a sheet costs nothing', async () => {
  const file = xlsx({ One: `${textRow('a')}<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>` });
  expect(await rowsOf(file)).toEqual([{ a: null, XFD: 1 }]);
});

test('text that looks like a formula is written as text', async () => {
  const rows = [{ '=a': '=1+2', b: '@x', c: '-5', d: -5, e: '+cmd' }];
  expect(Buffer.from(await writeSheet({ format: 'csv', rows })).toString()).toBe(
    "\ufeff'=a,b,c,d,e\r\n'=1+2,'@x,-5,-5,'+cmd\r\n",
  );
  const parts = unzipSync(await writeSheet({ format: 'xlsx', rows }));
  expect(strFromU8(parts['xl/worksheets/sheet1.xml'])).not.toMatch(/<f[ >]/);
  expect(strFromU8(parts['xl/sharedStrings.xml'])).toContain('>=1+2<');
});

test.each(['csv', 'xlsx'])('what is written as %s reads back the same', async (format) => {
  const pieces = ['=', "'", '"', ',', ';', '|', '\t', '\n', '\r', ' ', '007', '-', '<&', '_x000D_', '\x01', 'é😀', 'a'];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((list) => list.join(''));
  const value =
    format === 'csv' ? fc.oneof(text, fc.constant('')) : fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
  const tables = fc.subarray(['a', '2024', 'c, d', '=e'], { minLength: 1 }).chain((names) => {
    const row = fc.record(Object.fromEntries(names.map((name) => [name, value])), { noNullPrototype: true });
    return fc.array(
      row.filter((cells) => Object.values(cells).join('').trim() !== ''),
      { minLength: 1, maxLength: 4 },
    );
  });
  const readsBack = async (rows) => void expect(await rowsOf(await writeSheet({ format, rows }))).toEqual(rows);
  await fc.assert(fc.asyncProperty(tables, readsBack), { numRuns: format === 'csv' ? 2000 : 150 });
});

test('what Excel could not open is refused', async () => {
  await expect(writeSheet({ format: 'xlsx', rows: [{ a: 1 }], sheet: 'a/b' })).rejects.toThrow('Sheet:');
  await expect(writeSheet({ format: 'xlsx', rows: [{ a: 'x'.repeat(40_000) }] })).rejects.toThrow('"a" in row 1');
});
