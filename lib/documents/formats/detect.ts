import { fileTypeFromBuffer } from 'file-type';
import { damaged, locked, noText, unsupported } from '../errors';
import type { Format, Source } from '../types';
import { entriesOf } from './archive';

const PICTURES = new Set(['png', 'apng', 'jpg', 'webp', 'gif', 'bmp', 'tif']);
const STRAY_CONTROLS = 8;
const READABLE = 'Give a PDF, Word (docx), Excel (xlsx), CSV, HTML, Markdown or text file, or a picture.';
const HTML_START = /^\W*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)*<(!doctype html|html|head|body)\b/is;

function ofArchive(source: Source): Format {
  const names = entriesOf(source);
  if (names.some((name) => name.startsWith('word/'))) return 'docx';
  if (names.includes('xl/workbook.xml')) return 'xlsx';
  throw unsupported(source.name, `it is an archive, or a kind of document that is not read. ${READABLE}`);
}

/** OCR would read only the first. A TIFF's directory is a count, 12 bytes for each entry, and where the next one is. */
function hasSecondPage(tiff: Buffer): boolean {
  const read = (at: number, bytes: number) =>
    tiff[0] === 0x49 ? tiff.readUIntLE(at, bytes) : tiff.readUIntBE(at, bytes);
  const first = read(4, 4);
  return read(first + 2 + 12 * read(first, 2), 4) !== 0;
}

/** The content decides. Only among kinds of text do the name and the Content-Type count. */
export async function detectFormat(source: Source): Promise<Format> {
  const { name, bytes, contentType = '' } = source;
  if (bytes.length === 0) throw noText(name);
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = content.toString('latin1', 0, 1024);
  if (/^%PDF-\d/m.test(start)) return 'pdf';
  if (start.startsWith('PK\x03\x04')) return ofArchive(source);
  if (start.startsWith('{\\rtf')) throw unsupported(name, 'it is in Rich Text Format. Save it as docx.');

  // Many signatures are short enough to begin a text, such as "BM" or "MZ". No text but UTF-16 holds a zero byte.
  if (start.includes('\0') && !/^(\xff\xfe|\xfe\xff|([^\0]\0){4}|(\0[^\0]){4})/.test(start)) {
    const { ext } = (await fileTypeFromBuffer(bytes)) ?? {};
    if (ext === 'tif' && hasSecondPage(content))
      throw unsupported(name, 'it is a TIFF of several pages. Save it as a PDF.');
    if (ext && PICTURES.has(ext)) return 'image';
    if (ext === 'cfb' && content.includes('EncryptedPackage', 0, 'utf16le')) throw locked(name);
    if (ext === 'cfb') throw unsupported(name, 'it is in an old Office format. Save it as docx or xlsx.');
    if (ext) throw unsupported(name, `${ext} files are not read. ${READABLE}`);
    if (start.replace(/[\P{Cc}\s\x7f-\x9f]/gu, '').length > STRAY_CONTROLS)
      throw damaged(name, 'it is damaged, or is not a document');
  }
  if (/text\/html|xhtml/i.test(contentType) || /\.x?html?$/i.test(name)) return 'html';
  if (/\.(pdf|docx|xlsx|png|jpe?g)$/i.test(name)) throw damaged(name, 'its content is not what its name says');
  if (/text\/(csv|tab-separated)/i.test(contentType) || /\.[ct]sv$/i.test(name)) return 'csv';
  return HTML_START.test(start) ? 'html' : 'text';
}
