import { splitText } from '@/lib/documents';
import { parsers } from '@/lib/documents/parser/pool';
import type { Contents } from '@/lib/documents/types';
import { isSmall } from '../documents/text-splitter/definition';
import { type Document, type Inserted, storable } from '../knowledge/shapes';
import type { Step } from '../runner';
import type { Ingesting } from './capability';

const TITLE_CHARACTERS = 300;

/** Each part is split by itself, so that every chunk knows its page or its sheet. */
export async function storeParts(
  source: string,
  { parts, title }: Contents,
  ingesting: Ingesting,
  step: Step,
): Promise<Inserted> {
  const documents: Document[] = [];
  const label = (text: string | undefined) => (text ? storable(text.slice(0, TITLE_CHARACTERS)) : null);
  for (const { text, page, sheet } of parts) {
    const job = { name: source, text, ...ingesting.chunking };
    const chunks = isSmall(job) ? splitText(text, job) : await parsers.run('split', job, step);
    documents.push({
      source,
      page,
      text: chunks.map(storable),
      metadata: { title: label(title), sheet: label(sheet) },
    });
  }
  return ingesting.insert(source, documents);
}
