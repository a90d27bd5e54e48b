import assert from 'node:assert/strict';
import { LIMITS } from '@/lib/limits';
import { ask, flow, line, node, set } from '@/tests/support/flows';
import { type Cases, clipped, heldBy, many, refused, repeat, text } from './case';
import { crowd, type Rig } from './rig';

const loop = (id: string, length: number, concurrency = 1, parent?: string) =>
  node(id, 'for-each', { items: `{{ Array.from({ length: ${length} }, () => 0) }}`, concurrency }, { parent });
const nested = (depth: number) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

/** The most calls that reach a service at once, when `start` makes them. */
async function mostAtOnce(rig: Rig, start: (call: { url: string }) => Promise<unknown>): Promise<number> {
  const callers = crowd(1000);
  await start({ url: rig.serve(() => callers.join().then(() => ({}))) });
  return callers.most;
}

let queued: { id: string; count: number } | undefined;

export const runs: Cases = {
  valueBytes: refused(
    /larger than 32 MiB/,
    async (size, { run }) => {
      const parts = set(
        'a',
        many(4, () => `{{ 'x'.repeat(${size / 4}) }}`),
      );
      assert.equal(await run(line([parts, set('b', '{{ a[0].length * a.length }}')])), size);
    },
    { over: LIMITS.valueBytes * 3 },
  ),
  valueDepth: refused(
    /NESTING_TOO_DEEP/,
    async (size, { run }) =>
      assert.deepEqual(
        await run(line([set('a', '{{ JSON.parse($json) }}')]), JSON.stringify(nested(size))),
        nested(size),
      ),
    { over: 2000 },
  ),
  jsonContainers: refused(
    /more than 2000000 lists/,
    async (size, { api, ended, run, serve }) => {
      const list = (length: number) => `[${'{},'.repeat(length - 1)}{}]`;
      const url = serve((_, response) => response.setHeader('content-type', 'application/json').end(list(size - 2)));
      const id = await api.publish(line([set('a', '{{ $json.length }}')]));
      const ends = await Promise.allSettled([
        api.ok('POST', `/workflows/${id}/runs`, `{"input":${list(size - 2)}}`).then(ended),
        run(line([node('a', 'http', { url }), set('b', '{{ a.body.length }}')])),
      ]);
      assert.equal(ends[0].status, ends[1].status);
      for (const end of ends) {
        if (end.status === 'rejected') throw end.reason;
        assert.equal(end.value, size - 2);
      }
    },
    { over: LIMITS.jsonContainers * 2.5 },
  ),
  runBytes: refused(
    /stores at most 256 MiB/,
    async (size, { run }) => {
      const texts = (write: (n: number) => string) =>
        line([...many(size / 2 ** 22, (n) => set(`s${n}`, write(n))), set('end', 1)]);
      // Equal texts are stored once, so any number of them fits.
      await run(texts((n) => `{{ ${n % 2 ? "'x'.repeat(2 ** 22)" : "({ text: 'x'.repeat(2 ** 22) })"} }}`));
      await run(texts((n) => `{{ '${n}'.padEnd(2 ** 22) }}`));
    },
    { under: LIMITS.runBytes - 2 ** 22 },
  ),
  loopItems: refused(/at most 100000/, async (size, { run }) =>
    assert.equal(
      await run(flow([loop('l', size), set('a', 1, { parent: 'l' }), set('n', '{{ l.items.length }}')], 'begin>l l>n')),
      size,
    ),
  ),
  stepsPerRun: refused(
    /at most 1000000 steps/,
    (size, { run }) =>
      run(
        flow(
          [loop('l', size / 1000 - 2), loop('m', 999, 1, 'l'), set('a', 1, { parent: 'm' }), set('end', 1)],
          'begin>l l>end',
        ),
      ),
    { over: LIMITS.stepsPerRun * 50 },
  ),
  openStepsPerRun: refused(
    /at most 50000 steps under way/,
    (size, { run }) =>
      run(
        flow(
          [
            loop('l', 100, 100),
            loop('m', 99, 99, 'l'),
            ...many(size / 10_000, (n) => ask(`a${n}`, {}, { parent: 'm' })),
          ],
          'begin>l',
        ),
      ),
    { over: LIMITS.openStepsPerRun * 20 },
  ),
  loopConcurrency: refused(/At the same time: .*100/, async (size, rig) => {
    const most = await mostAtOnce(rig, (call) =>
      rig.run(flow([loop('l', size, size), node('a', 'http', call, { parent: 'l' })], 'begin>l')),
    );
    assert.equal(most, size);
  }),
  subWorkflowDepth: refused(/at most 16 deep/, async (size, { api, ended }) => {
    let workflow = await api.publish(line([set('a', 'deep')]));
    for (let depth = 0; depth < size; depth++)
      workflow = await api.publish(line([node('a', 'call-workflow', { workflow })]));
    assert.equal(await ended(await api.begin(workflow)), 'deep');
  }),
  pauseSeconds: refused(/For: .*158,112,000/, (seconds, { step }) => step('wait', { seconds })),
  activeRunsPerWorkspace: clipped(
    (size, rig) =>
      mostAtOnce(rig, async (call) => {
        const id = await rig.api.publish(line([node('a', 'http', call)]));
        const begun: { id: string }[] = [];
        await repeat(size, async () => begun.push(await rig.api.begin(id)), 50);
        await repeat(size, (n) => rig.ended(begun[n] as { id: string }), 50);
      }),
    { over: LIMITS.activeRunsPerWorkspace * 1.5, alone: true },
  ),
  activeRunBytes: heldBy('tests/runtime/memory.test.ts', 'large runs take turns in memory, also after a restart'),
  uncountedBytes: heldBy('lib/runtime/places.test.ts', 'large runs wait for memory in order, and small ones pass them'),
  heldRequestBytes: refused(
    /large requests await their answers/,
    async (size, rig) => {
      const callers = crowd(3000);
      const id = await rig.api.publish(
        line([node('a', 'http', { url: rig.serve(() => callers.join().then(() => ({}))) })]),
      );
      const input = { text: text(4 * 2 ** 20 - 1024) };
      const count = Math.floor(size / input.text.length);
      await repeat(count, async () => assert.equal((await rig.api.run(id, input)).status, 'succeeded'), count);
    },
    { over: LIMITS.heldRequestBytes * 2, alone: true },
  ),
  queuedRunsPerWorkspace: refused(
    /100000 runs queued/,
    async (size, rig) => {
      const stuck = line([node('a', 'http', { url: rig.serve(() => undefined), timeoutSeconds: 600 })]);
      queued ??= { id: await rig.api.publish(stuck), count: -LIMITS.activeRunsPerWorkspace };
      const { id, count } = queued;
      queued.count = size;
      await repeat(size - count, () => rig.postPlainly(`/workflows/${id}/runs`), 100);
    },
    { alone: true },
  ),
};
