import type { ServerResponse } from 'node:http';
import { guard } from '@/lib/documents/sheets/formula-guard';
import { sendStream } from './answer';

type Rows = unknown[][];

/** Streams batches of rows as a download. Text that a spreadsheet would run as a formula stays text. */
export async function sendCsv(outgoing: ServerResponse, name: string, batches: Iterable<Rows> | AsyncIterable<Rows>) {
  const { default: Papa } = await import('papaparse');
  async function* lines() {
    // Without this mark, Excel reads the file in the machine's own code page.
    yield '\uFEFF';
    for await (const rows of batches) {
      const guarded = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? guard(cell) : cell)));
      if (rows.length > 0) yield `${Papa.unparse(guarded)}\r\n`;
    }
  }
  outgoing.writeHead(200, {
    'content-type': 'text/csv; charset=utf-8',
    'content-disposition': `attachment; filename="${name}"`,
    'cache-control': 'no-store',
  });
  await sendStream(outgoing, lines());
}
