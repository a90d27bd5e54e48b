import { randomBytes } from 'node:crypto';
import { unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readDocument } from '@/lib/documents';
import { docx, pdf, say, textRow, xlsx, zip } from './files';
import { lettering, png } from './lettering';

const reader = { workspaceId: 'w', signal: new AbortController().signal };
const read = (name, content, origin?) => readDocument(name, Buffer.from(content), reader, origin);
const textOf = async (name, content, origin?) => (await read(name, content, origin)).text;
const BODY = 'The terms below apply to every order that is placed with us';

describe('a PDF', () => {
  const { width, height, pixels } = lettering('THE METAL FLAME');
  const image = { entries: `/Width ${width}/Height ${height}/ColorSpace/DeviceGray/BitsPerComponent 8`, data: pixels };
  const upright = `q ${width / 3} 0 0 ${height / 3} 50 600 cm /I Do Q`;

  test('keeps its headings, tables and page numbers', async () => {
    const table = [
      say('Item', 50, 700),
      say('Fee', 200, 700),
      say('Note', 300, 700),
      say('Bolt', 50, 685),
      say('Spare', 300, 685),
    ];
    const first = say('Terms', 50, 750, 20) + say(`${BODY} or a dis-`, 50, 720) + say('tributor.', 50, 707);
    const { parts } = await read('terms.pdf', pdf([{ content: first }, {}, { content: table.join('') }]));
    expect(parts).toEqual([
      { page: 1, text: `# Terms\n\n${BODY} or a distributor.` },
      { page: 3, text: '| Item | Fee | Note |\n| --- | --- | --- |\n| Bolt |  | Spare |' },
    ]);
  });

  test('has its scanned pages recognised among its textual ones, also when they lie on their side', async () => {
    const turned = { image, content: `q 0 ${width / 3} ${-height / 3} 0 300 100 cm /I Do Q`, entries: '/Rotate 90' };
    const { parts } = await read(
      'mixed.pdf',
      pdf([{ content: say(BODY, 50, 700) }, { image, content: upright }, turned]),
    );
    expect(parts).toEqual([
      { page: 1, text: BODY },
      { page: 2, text: 'THE METAL FLAME', ocr: true },
      { page: 3, text: 'THE METAL FLAME', ocr: true },
    ]);
  });

  test('has a black-and-white scan recognised under a stamped page number', async () => {
    const stride = Math.ceil(width / 8);
    const data = Buffer.alloc(stride * height * 10, 255);
    for (const [at, grey] of pixels.entries())
      if (grey === 0) data[Math.floor(at / width) * stride + ((at % width) >> 3)] ^= 128 >> ((at % width) & 7);
    for (const kind of ['/ImageMask true', '/ColorSpace/DeviceGray']) {
      const bits = { entries: `/Width ${width}/Height ${height * 10}${kind}/BitsPerComponent 1`, data };
      const content = `q 150 0 0 240 0 0 cm /I Do Q ${say('Page 7', 5, 5)}`;
      expect(await textOf('fax.pdf', pdf([{ image: bits, content, entries: '/CropBox[0 0 150 240]' }]))).toBe(
        'Page 7\n\nTHE METAL FLAME',
      );
    }
  });

  test('says which pages show something without text, and fails if a scan cannot be decoded', async () => {
    const drawing = { content: '0 0 m 90 90 l S' };
    expect((await read('a.pdf', pdf([{ content: say(BODY, 50, 700) }, drawing]))).pagesWithoutText).toEqual([2]);
    const broken = {
      image: { entries: `${image.entries}/Filter/JPXDecode`, data: Buffer.from('junk') },
      content: upright,
    };
    await expect(read('a.pdf', pdf([{ content: say(BODY, 50, 700) }, broken]))).rejects.toThrow(
      'page 2 has no text layer',
    );
  });

  test('keeps a power apart from its base', async () => {
    const content = say(`${BODY}.`, 50, 730) + say('10', 50, 700) + say('6', 62.3, 704, 7) + say('cells', 70, 700);
    expect(await textOf('dose.pdf', pdf([{ content }]))).toContain('10^6 cells');
  });

  test('lists a page whose scan cannot be decoded, though a stamp on it can be read', async () => {
    const broken = { entries: `${image.entries}/Filter/JPXDecode`, data: Buffer.from('junk') };
    const content = `q 600 0 0 800 0 0 cm /I Do Q ${say('Page 7', 5, 5)}`;
    expect((await read('a.pdf', pdf([{ image: broken, content }]))).pagesWithoutText).toEqual([1]);
  });

  test('gives what was typed into its form', async () => {
    const entries = '/Annots[<</Subtype/Widget/FT/Tx/T(Order)/V(A-17)/Rect[0 0 90 20]>>]';
    expect(await textOf('form.pdf', pdf([{ content: say('Form', 50, 700), entries }]))).toBe('Form\n\nOrder: A-17');
  });
});

test('a picture is recognised', async () => {
  expect(await textOf('photo', png(lettering('THE METAL FLAME')))).toBe('THE METAL FLAME');
});

test('a Word file keeps its headings and tables', async () => {
  const paragraph = (text, style = '') =>
    `<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const row = (...texts) => `<w:tr>${texts.map((text) => `<w:tc>${paragraph(text)}</w:tc>`).join('')}</w:tr>`;
  const body = `${paragraph('Fees', 'Heading2')}<w:tbl>${row('Item', 'Fee')}${row('a|b', 'part_no')}</w:tbl>`;
  expect(await textOf('fees.docx', docx(body))).toBe('## Fees\n\n| Item | Fee |\n| --- | --- |\n| a\\|b | part_no |');
});

test('a workbook gives each sheet that is shown', async () => {
  const file = xlsx({
    Stock: textRow('Week 3') + textRow('sku', 'name') + textRow('007', 'Tea'),
    Hidden: textRow('x'),
    Empty: '',
  });
  expect((await read('a.xlsx', file)).parts).toEqual([
    { sheet: 'Stock', text: '## Stock\n\nWeek 3\n\n| sku | name |\n| --- | --- |\n| 007 | Tea |' },
  ]);
});

test('a web page gives its title, its links and its content without menus or scripts', async () => {
  const html = `<title>Prices</title><base href="/docs/"><nav><a href="next#top">Next</a> <a href="next">Again</a> <a href="mailto:a@b.c">Mail</a></nav>
    <h1>Fees</h1><script>hidden()</script><pre>a<br>  b</pre>
    <table><tr><th>Plan<th>Term<th>Fee<tr><td rowspan=2>Pro<td>Month<td>10<tr><td>Year<td>100</table>`;
  expect(await read('page', html, { url: 'https://example.com/a', contentType: 'text/html' })).toMatchObject({
    title: 'Prices',
    links: [{ url: 'https://example.com/docs/next', text: 'Next' }],
    text: '# Fees\n\n```\na\n  b\n```\n\n| Plan | Term | Fee |\n| --- | --- | --- |\n| Pro | Month | 10 |\n| Pro | Year | 100 |',
  });
});

test('a power, and a price that is struck out, do not read as other numbers', async () => {
  const html =
    '<p>10<sup>6</sup> cells on the 2<sup>nd</sup><sup>[1]</sup>, $19<sup>99</sup>, <s>$20</s> $10, 1<sub>2</sub></p>';
  expect(await textOf('a.html', html)).toBe('10^6 cells on the 2nd[1], $19^99, ~~$20~~ $10, 1_2');
});

test.each([
  ['UTF-8 with a line in Windows-1252', Buffer.from('Caf\xc3\xa9 \xe2\x82\xac5\nZo\xeb', 'latin1'), 'Café €5\nZoë'],
  ['UTF-8 that is cut inside a letter', Buffer.from('Договор принят').subarray(0, -1), 'Договор приняÑ'],
  ['UTF-8 with a mark', Buffer.from('\ufeffCafé €5\r\nok'), 'Café €5\nok'],
  ['UTF-16', Buffer.from('\ufeffCafé €5', 'utf16le'), 'Café €5'],
  ['UTF-16 without a mark', Buffer.from('Café €5', 'utf16le').swap16(), 'Café €5'],
  ['Windows-1252', Buffer.from('Caf\xe9 \x805', 'latin1'), 'Café €5'],
  [
    'Windows-1251',
    Buffer.from('c4eee3eee2eef020eff0e8edfff220e820efeee4efe8f1e0ed20f1f2eef0eeede0ece8', 'hex'),
    'Договор принят и подписан сторонами',
  ],
  ['ASCII that begins like a bitmap', Buffer.from('BMW sales'), 'BMW sales'],
])('text in %s reads right', async (_, bytes, text) => {
  expect(await textOf('notes.txt', bytes)).toBe(text);
});

const password = `/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O(${'o'.repeat(32)})/U(${'u'.repeat(32)})>>`;
const office = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600), Buffer.from(stream, 'utf16le')]);
const bomb = zip({ 'word/document.xml': randomBytes(400_000).toString('hex') });
bomb.writeUInt32LE(300 * 2 ** 20, bomb.indexOf('PK\x01\x02') + 24);

/** Stored without compression, so that the digit can be changed as a failing disk would change it. */
const flipped = (file) =>
  Buffer.from(
    Buffer.from(zipSync(unzipSync(file), { level: 0 }))
      .toString('latin1')
      .replace('1000', '9000'),
    'latin1',
  );
const { 'xl/s1.xml': _, ...withoutSheet } = unzipSync(xlsx({ One: textRow('a'), Two: textRow('b') }));

test.each([
  ['flipped.xlsx', 'DOCUMENT_DAMAGED', flipped(xlsx({ Fees: textRow('1000') }))],
  ['flipped.docx', 'DOCUMENT_DAMAGED', flipped(docx('<w:p><w:r><w:t>1000</w:t></w:r></w:p>'))],
  ['partial.xlsx', 'DOCUMENT_DAMAGED', zipSync(withoutSheet)],
  ['empty.txt', 'NO_TEXT', ' \n'],
  ['blank.pdf', 'NO_TEXT', pdf([{}])],
  ['blank.docx', 'NO_TEXT', docx('<w:p/>')],
  ['blank.png', 'NO_TEXT', png(lettering(' '))],
  ['secret.pdf', 'DOCUMENT_LOCKED', pdf([{}], password)],
  ['secret.xlsx', 'DOCUMENT_LOCKED', office('EncryptedPackage')],
  ['cut.pdf', 'DOCUMENT_DAMAGED', pdf([{}]).subarray(0, 90)],
  ['cut.docx', 'DOCUMENT_DAMAGED', docx('<w:p/>').subarray(0, 90)],
  ['cut.png', 'DOCUMENT_DAMAGED', png(lettering('THE')).subarray(0, 90)],
  ['error.pdf', 'DOCUMENT_DAMAGED', 'Not found'],
  ['bomb.docx', 'DOCUMENT_TOO_LARGE', bomb],
  ['old.doc', 'UNSUPPORTED_FORMAT', office('WordDocument')],
  ['slides.pptx', 'UNSUPPORTED_FORMAT', zip({ 'ppt/presentation.xml': '' })],
])('%s fails with %s, and is named', async (name, code, content) => {
  await expect(read(name, content)).rejects.toMatchObject({ code, message: expect.stringContaining(`"${name}"`) });
});
