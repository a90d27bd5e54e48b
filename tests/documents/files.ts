// Makes small documents of each kind. The benchmark uses them too.
import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

export const zip = (files: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

/** A line of Helvetica, for a page's content. */
export const say = (text: string, x: number, y: number, size = 11) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET\n`;

export interface PdfPage {
  content?: string;
  /** Drawn by `/I Do`. `entries` go into its dictionary. */
  image?: { entries: string; data: Uint8Array };
  entries?: string;
}

export function pdf(pages: PdfPage[], trailer = ''): Buffer {
  const objects = ['<</Type/Catalog/Pages 2 0 R>>', '', '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>'];
  const add = (object: string) => `${objects.push(object)} 0 R`;
  const stream = (entries: string, data: Uint8Array) =>
    add(`<<${entries}/Length ${data.length}>>\nstream\n${Buffer.from(data).toString('latin1')}\nendstream`);
  const kids = pages.map(({ content = '', image, entries = '' }) => {
    const pictures = image ? `/XObject<</I ${stream(`/Subtype/Image${image.entries}`, image.data)}>>` : '';
    const contents = stream('/Filter/FlateDecode', deflateSync(content));
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>${pictures}>>/Contents ${contents}${entries}>>`,
    );
  });
  objects[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(' ')}]>>`;
  let [file, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${trailer}>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + end, 'latin1');
}

export const docx = (body: string) =>
  zip({
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });

/** Each sheet is the XML of its rows. A cell's style `s` counts `formats` from 1; a number is a built-in one. */
export function xlsx(
  sheets: Record<string, string>,
  { formats = [] as (string | number)[], from1904 = false, strings = '' } = {},
) {
  const names = Object.keys(sheets);
  const custom = formats.map((code, at) =>
    typeof code === 'string' ? `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>` : '',
  );
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === 'string' ? 200 + at : code}"/>`);
  const listed = names.map(
    (name, at) => `<sheet name="${name}" r:id="s${at}"${name === 'Hidden' ? ' state="hidden"' : ''}/>`,
  );
  const parts = [...names.map((_, at) => `s${at}`), 'styles', 'sharedStrings'];
  return zip({
    'xl/workbook.xml': `<workbook><workbookPr date1904="${Number(from1904)}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': parts
      .map((id) => `<Relationship Id="${id}" Type="/${id}" Target="${id}.xml"/>`)
      .join(''),
    'xl/styles.xml': `<styleSheet><numFmts>${custom.join('')}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    ...Object.fromEntries(
      names.map((name, at) => [`xl/s${at}.xml`, `<worksheet><sheetData>${sheets[name]}</sheetData></worksheet>`]),
    ),
  });
}

export const textRow = (...texts: string[]) =>
  `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;
