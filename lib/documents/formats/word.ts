import mammoth from 'mammoth';
import type { Contents, Source } from '../types';
import { unpack } from './archive';
import { toMarkdown } from './markdown';

export async function readWord(source: Source): Promise<Contents> {
  // mammoth does not notice damage.
  unpack(source, (path) => path.endsWith('.xml'));
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(source.bytes) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  return { parts: [{ text: toMarkdown(value, { links: true }) }] };
}
