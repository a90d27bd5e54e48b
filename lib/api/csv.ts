import type { ServerResponse } from 'node:http';
import { sendStream } from './answer';

type Rows = unknown[][];

/** Streams batches of rows as a download. Text that a spreadsheet would run as a formula stays text. */
export async function sendCsv(outgoing: ServerResponse, name: string, batches: Iterable<Rows> | AsyncIterable<Rows>) {
  const { csvLines, UTF8_MARK } = await import('@/lib/documents/sheets/csv-lines');
  async function* lines() {
    yield UTF8_MARK;
    for await (const rows of batches) if (rows.length > 0) yield csvLines(rows);
  }
  outgoing.writeHead(200, {
    'content-type': 'text/csv; charset=utf-8',
    'content-disposition': `attachment; filename="${name}"`,
    'cache-control': 'no-store',
  });
  await sendStream(outgoing, lines());
}
