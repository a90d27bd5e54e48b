import { readDocument } from '@/lib/documents';
import type { Source } from '@/lib/documents/types';
import type { FileSource } from '../ai/fields';
import { readStored } from '../ai/stored-file';
import type { Step } from '../runner';

export async function storedSource(file: FileSource, step: Step): Promise<Source> {
  const { name, content, mediaType } = await readStored(file, step);
  return { name, bytes: content, contentType: mediaType };
}

/** The output of both nodes that read a document. */
export async function readSource({ name, bytes, ...origin }: Source, step: Step) {
  const { text, title = '', format, parts, pagesWithoutText = [] } = await readDocument(name, bytes, step, origin);
  const recognised = parts.flatMap(({ ocr, page = 1 }) => (ocr ? page : []));
  if (recognised.length > 0) step.note({ pagesReadByOcr: recognised });
  if (pagesWithoutText.length > 0) step.note({ pagesWithoutText });
  const pages = parts.flatMap(({ page, text }) => (page ? { page, text } : []));
  return { text, source: origin.url ?? name, title, format, pages };
}
