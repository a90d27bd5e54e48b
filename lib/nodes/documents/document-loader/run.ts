import { createHash } from 'node:crypto';
import { download } from '@/lib/documents';
import { noText } from '@/lib/documents/errors';
import { implement } from '../../runner';
import { readSource, storedSource } from '../read';
import { documentLoader } from './definition';

export const runDocumentLoader = implement(documentLoader, async ({ source, file, text, name, ...request }, step) => {
  if (source === 'text') {
    if (text.trim() === '') throw noText(name ?? 'Text');
    // A source replaces itself in a store, so two unnamed texts must not share a name.
    const unnamed = `text-${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
    return { text, source: name || unnamed, title: '', format: 'text', pages: [] };
  }
  const document = await readSource(
    await (source === 'url' ? download(request, step) : storedSource(file, step)),
    step,
  );
  return { ...document, source: name || document.source };
});
