import mammoth from 'mammoth';
import type { Contents, Source } from '../types';
import { toMarkdown } from './markdown';

export async function readWord({ bytes }: Source): Promise<Contents> {
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(bytes) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  return { parts: [{ text: toMarkdown(value, { links: true }) }] };
}
