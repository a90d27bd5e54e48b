import { ParserPool } from '@/lib/documents/parser/pool';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { ImportJobs, ImportRequest } from './main';

/** Its own, so that an import neither waits behind a long OCR nor gets as much time as one. */
const importers = new ParserPool<ImportJobs>(
  { seconds: LIMITS.importSeconds, memoryBytes: LIMITS.documentMemoryBytes },
  new URL('./workflow-importer.js', import.meta.url),
);

const CODES = new Map([
  ['DOCUMENT_TOO_LARGE', 'FILE_TOO_LARGE'],
  ['DOCUMENT_DAMAGED', 'DAMAGED_FILE'],
]);

/** In another process, since a large file takes seconds, in which the server could serve no one else. */
export async function translateFile(workspaceId: string, request: ImportRequest) {
  const reader = { workspaceId, signal: new AbortController().signal };
  try {
    return await importers.run('importWorkflow', { name: 'The import', ...request }, reader);
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    const code = CODES.get(error.code);
    throw code ? new MillraceError(code, error.message) : error;
  }
}
