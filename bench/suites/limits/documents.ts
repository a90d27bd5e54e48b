// Documents and the web.
import assert from 'node:assert/strict';
import { unzipSync, zipSync } from 'fflate';
import { LIMITS } from '@/lib/limits';
import { docx } from '@/tests/documents/files';
import { line, node, set } from '@/tests/support/flows';
import { onPath } from '@/tests/support/on-path';
import { type Cases, clipped, heldBy, many, refused } from './case';
import { completion, crowd, type Rig } from './rig';

const POOL = 'tests/documents/pool.test.ts';
const withChromium = { needs: () => !onPath('chromium') && 'Chromium' };

/** Opens a page whose script loads this many things of this size. */
function browse(count: number, bytes: number, { serve, step }: Rig) {
  const thing = serve((_, response) => response.setHeader('content-type', 'text/plain').end(Buffer.alloc(bytes)));
  const script = `(async () => { let n = 0;
    const load = async () => { while (n < ${count}) await (await fetch('${thing}?' + n++)).blob(); };
    await Promise.all([load(), load(), load(), load()]);
    document.body.innerHTML = '<p>All loaded</p>'; })()`;
  const url = serve(() => `<link rel="icon" href="data:,"><body><script>${script}</script>`);
  return step('browse', { url, waitFor: 'p', screenshot: 'off', timeoutSeconds: 60 });
}

export const documents: Cases = {
  documentSeconds: heldBy(POOL, 'a file that takes too long is given up'),
  documentMemoryBytes: heldBy(POOL, 'a file that fills buffers is stopped at the memory limit'),
  unpackedBytes: refused(
    /unpacks to more than 256 MiB/,
    async (size, { api, step }) => {
      const parts = unzipSync(docx('<w:p><w:r><w:t>Found</w:t></w:r></w:p>'));
      const file = await api.upload(
        'a.docx',
        zipSync({ ...parts, 'word/media/a.bin': new Uint8Array(size) }, { level: 1 }) as BlobPart,
      );
      assert.equal((await step('read-document', { file })).text, 'Found');
    },
    { under: LIMITS.unpackedBytes - 2 ** 16, over: LIMITS.unpackedBytes * 1.25 },
  ),
  sheetCells: refused(
    /more than 5000000 cells/,
    async (size, { api, run }) => {
      const rows = size / 20 - 1;
      const file = await api.upload(
        'a.csv',
        `${[...'abcdefghijklmnopqrst']}\n${`${many(20, () => 1)}\n`.repeat(rows)}`,
      );
      assert.equal(
        await run(line([node('a', 'read-document', { file }), set('b', '{{ a.text.split("\\n").length }}')])),
        rows + 2,
      );
    },
    { over: LIMITS.sheetCells * 2 },
  ),
  parsers: heldBy(POOL, 'waiting workspaces take turns'),
  parsersPerWorkspace: heldBy(POOL, "one workspace's slow files hold up no other"),
  browsers: { untried: 'It takes five browsers at once. browsersPerWorkspace tries the same line.' },
  browsersPerWorkspace: clipped(
    async (size, { serve, step }) => {
      const callers = crowd(1500);
      const url = serve(() => callers.join().then(() => '<link rel="icon" href="data:,"><p>Here</p>'));
      await Promise.all(many(size, () => step('browse', { url, screenshot: 'off' })));
      return callers.most;
    },
    { ...withChromium, over: LIMITS.browsersPerWorkspace * 2 },
  ),
  browseSeconds: refused(
    /Time limit: .*120/,
    (timeoutSeconds, { serve, step }) => step('browse', { url: serve(() => '<p>Here</p>'), timeoutSeconds }),
    withChromium,
  ),
  browseRequests: refused(/more than 1000 requests/, (size, rig) => browse(size - 1, 1, rig), withChromium),
  browseBytes: refused(/loads more than 128 MiB/, (size, rig) => browse(size / 2 ** 22, 2 ** 22, rig), {
    ...withChromium,
    under: LIMITS.browseBytes - 2 ** 22,
  }),
  summaryParts: refused(/more than 200 calls/, async (size, { ask, serve }) => {
    let calls = 0;
    const url = serve(() => `<p>${'Some words. '.repeat(400)}</p>`.repeat(size));
    await ask('web-scraping', { url, enableSummarization: true, contextTokens: 4000 }, () =>
      completion(`Part ${++calls}.`),
    );
    assert.equal(calls, size);
  }),
};
