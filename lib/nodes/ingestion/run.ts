import { download, readDocument } from '@/lib/documents';
import { storedSource } from '../documents/read';
import { implement } from '../runner';
import { Crawl } from './crawl';
import { ingest } from './definition';
import type { Order } from './shapes';
import { storeParts } from './store-parts';

const DOWNLOAD_SECONDS = 300;

export const runIngest = implement(ingest, async (_, step) => {
  const { ticket, name, origin } = step.input as Order;
  const ingesting = await step.knowledge.ingestion(ticket);
  if (origin.kind === 'site') return new Crawl(origin, ticket, ingesting, step).run();

  const { bytes, url, contentType } = await (origin.kind === 'file'
    ? storedSource(origin.fileId, step)
    : download({ url: origin.url, timeoutSeconds: DOWNLOAD_SECONDS }, step));
  const document = await readDocument(name, bytes, step, { url, contentType });
  const inserted = await storeParts(name, document, ingesting, step);
  const { chunks } = inserted;
  await ingesting.report({ done: chunks, total: chunks, pagesWithoutText: document.pagesWithoutText });
  return inserted;
});
