import { noText } from './errors';
import { parsers } from './parser/pool';
import type { Document, Origin, Reader } from './types';

export { download } from './download';
export { splitText } from './split';
export type { Document } from './types';

/**
 * Reads any supported file as Markdown, in another process. Split each of its `parts` to know every chunk's page.
 * It fails, naming the file, rather than give no text.
 */
export async function readDocument(
  name: string,
  bytes: Uint8Array,
  reader: Reader,
  { url, contentType }: Origin = {},
): Promise<Document> {
  const contents = await parsers.run('readContents', { name, bytes, url, contentType }, reader);
  const text = contents.parts.map((part) => part.text).join('\n\n');
  if (text !== '') return { ...contents, text };
  throw noText(name, contents.format === 'html' ? 'A page that scripts draw needs the Browse node.' : '');
}
