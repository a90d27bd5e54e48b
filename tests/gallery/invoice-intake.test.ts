import { expect, it } from 'vitest';
import { docx, pdf, say } from '../documents/files';
import { describeOnBothDatabases } from '../support/database';
import { sendJson, serve } from '../support/loopback';
import { until } from '../support/until';
import { fakeOllama } from './fake-ollama';
import { fromTemplate, openApprovals, startKillable } from './using';

// Two suppliers use the same numbers.
const invoices = Array.from({ length: 192 }, (_, at) => ({
  supplier: at % 2 ? 'Sacks Ltd' : 'Grain Ltd',
  number: `INV-${at >> 1}`,
  date: '2030-01-31',
  total: 100 + at,
  currency: 'EUR',
}));

const lineOf = ({ supplier, number, total }) => `From ${supplier}, invoice ${number}, total ${total} EUR`;
const asPdf = (invoice) => pdf([{ content: say(lineOf(invoice), 50, 700) }]);
const asWord = (invoice) => docx(`<w:p><w:r><w:t>${lineOf(invoice)}</w:t></w:r></w:p>`);

function files() {
  const all = invoices.map(asPdf);
  const corrupt = [
    all[0].subarray(0, 150),
    asWord(invoices[0]).subarray(0, 90),
    Buffer.alloc(500, '\0\x01\xfe', 'latin1'),
  ];
  // Some arrive beside their originals, and some after the kill. One is another file of the same invoice.
  const duplicates = [all[10], all[60], all[20], all[191], asWord(invoices[30])];
  for (const [at, file] of duplicates.entries()) all.splice([11, 62, 150, 195, 196][at], 0, file);
  for (const [at, file] of corrupt.entries()) all.splice(5 + 80 * at, 0, file);
  return all;
}

function extract({ last }) {
  const [, supplier, number, total] = /From (.+), invoice (\S+), total (\d+)/.exec(
    JSON.parse(last.content).replaceAll('\\', ''),
  );
  return { supplier, number, total: Number(total), date: '2030-01-31', currency: 'EUR' };
}

describeOnBothDatabases('invoice intake', (fresh) => {
  it('makes 192 postings, once each, of 200 files with 3 corrupt and 5 duplicates, across kill -9', async () => {
    const [{ server, api }, model] = await Promise.all([startKillable(fresh), fakeOllama(extract)]);
    const postings = [];
    let restart;
    const books = await serve(({ text }, response, count) => {
      postings.push(JSON.parse(text));
      if (count !== 96) return sendJson(response, {}, 201);
      // The worst moment: this posting is booked, and its answer never arrives.
      restart = server.stop('SIGKILL').then(() => server.start());
    });
    await api.ok('PUT', '/credentials/BOOKS', { type: 'bearer', value: 'books-token', hosts: [books.url] });
    const job = await fromTemplate(api, 'invoice-intake', model.config, { books: books.url, booksKey: 'BOOKS' });
    const { publicId, secret } = await job.publish();

    async function send(body, key) {
      const headers = {
        authorization: `Bearer ${secret}`,
        'content-type': 'application/octet-stream',
        'idempotency-key': key,
      };
      const answer = await fetch(`${server.url}/hooks/${publicId}`, { method: 'POST', headers, body }).catch(
        () => undefined,
      );
      return answer?.ok;
    }
    for (const [at, file] of files().entries()) await until(() => send(file, `file-${at}`), `file ${at} to be taken`);
    await until(() => restart, 'the kill', 60_000);
    const count = async (status) => (await job.runs()).filter((run) => run.status === status).length;
    await until(async () => (await count('queued')) + (await count('running')) === 0, 'the runs to settle', 60_000);

    // These books know no Idempotency-Key, so a person looks each posting in doubt up in them.
    const doubts = (await openApprovals(api)).filter(({ kind }) => kind === 'outcome-unknown');
    let booked = 0;
    for (const { runId } of doubts) {
      const { output } = (await api.steps({ id: runId })).find(({ node }) => node === 'invoice');
      const isBooked = postings.some(({ total }) => total === output.total);
      booked += Number(isBooked);
      await api.decide({ id: runId }, isBooked ? 'reject' : 'approve');
    }
    expect(booked).toBeGreaterThan(0);
    expect([(await job.runs()).length, await count('succeeded'), await count('waiting')]).toEqual([
      200,
      197 - booked,
      3,
    ]);
    expect(postings.toSorted((a, b) => a.total - b.total)).toEqual(invoices);

    const [typed, ...others] = await openApprovals(api);
    expect([typed, ...others]).toMatchObject(
      Array(3).fill({ kind: 'ask', prompt: expect.stringContaining('could not be read') }),
    );
    const values = { ...invoices[0], number: 'TYPED-1' };
    await api.decide({ id: typed.runId }, 'approve', values);
    for (const { runId } of others) expect((await api.decide({ id: runId }, 'reject')).status).toBe('succeeded');
    expect(postings.slice(192)).toEqual([values]);

    const { id } = await api.upload('again.pdf', asPdf(invoices[7]));
    expect((await api.run(job.workflowId, { attachment: id })).output.text).toContain('INV-3 is a duplicate');
  }, 120_000);
});
