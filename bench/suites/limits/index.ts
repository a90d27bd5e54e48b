// npm run bench -- limits [name or section ...]. BENCH_HEAP_MB caps the server's heap.
import assert from 'node:assert/strict';
import { startProduct } from '@/bench/product';
import { LIMITS } from '@/lib/limits';
import { line } from '@/tests/support/flows';
import { createWorkspace } from '@/tests/support/server-process';
import type { Tried } from './case';
import { type Rig, rigUp } from './rig';
import { startService } from './service';
import { SECTIONS } from './table';

const HEAP_MB = Number(process.env.BENCH_HEAP_MB ?? 768);

async function judge(tried: Tried, limit: number, size: number, rig: Rig): Promise<void> {
  if ('measure' in tried) return assert.equal(await tried.measure(size, rig), Math.min(size, limit));
  if (size <= limit) await tried.attempt(size, rig);
  else await assert.rejects(tried.attempt(size, rig), tried.refusal, 'It was not refused with the right error');
}

/** Both sides of one limit, each with its time and the most memory that the server had meanwhile. */
async function tryLimit(tried: Tried, name: string, rig: Rig): Promise<string> {
  const limit = LIMITS[name as keyof typeof LIMITS];
  const { under = name.endsWith('Bytes') ? limit - 1024 : limit, over = limit * 4 } = tried;
  const figures: string[] = [];
  for (const size of [under, over]) {
    const began = performance.now();
    let mb = rig.product.memoryMb();
    const watch = setInterval(() => {
      mb = rig.product.origin ? Math.max(mb, rig.product.memoryMb() || 0) : mb;
    }, 20);
    await judge(tried, limit, size, rig)
      .catch((error) =>
        assert.fail(`at ${size}: ${String(error.actual?.message ?? error.cause ?? error.message).slice(0, 300)}`),
      )
      .finally(() => clearInterval(watch));
    const seconds = ((performance.now() - began) / 1000).toFixed(2);
    figures.push(`${String(size).padStart(11)} ${seconds.padStart(6)} s ${mb.toFixed(0).padStart(4)} MB`);
  }
  return figures.join('  ');
}

export async function measureLimits(names: string[]): Promise<void> {
  const service = await startService();
  const product = await startProduct('127.0.0.1', { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` });
  const newRig = async () =>
    rigUp(product, await createWorkspace(product.settings, () => product.origin), service.serve);
  const counts = { passed: 0, failed: 0, 'held by tests': 0, untried: 0 };
  function say(outcome: keyof typeof counts, name: string, words: string): void {
    counts[outcome]++;
    console.log(`${name.padEnd(24)} ${outcome === 'passed' ? '' : `${outcome.toUpperCase()}: `}${words}`);
  }

  try {
    const shared = await newRig();
    const earlier = await shared.api.runOnce(line([]), { kept: true });
    async function attempt(tried: Tried, name: string): Promise<void> {
      try {
        const figures = await tryLimit(tried, name, tried.alone ? await newRig() : shared);
        assert.deepEqual(await shared.ended(earlier), { kept: true });
        say('passed', name, figures);
      } catch (error) {
        say('failed', name, (error as Error).message);
        if (product.origin) return;
        console.log(`The server ended. ${/FATAL ERROR.*/.exec(product.output())?.[0] ?? ''}`);
        await product.restart();
      }
    }

    console.log(
      `With a heap of ${HEAP_MB} MB: the size, time and resident memory just under each limit, and far over.`,
    );
    const waiting: Promise<void>[] = [];
    for (const [section, cases] of Object.entries(SECTIONS)) {
      for (const [name, one] of Object.entries(cases)) {
        if (names.length > 0 && !names.includes(name) && !names.includes(section)) continue;
        if ('test' in one) say('held by tests', name, one.file);
        else if ('untried' in one) say('untried', name, one.untried);
        else if (one.needs?.()) say('untried', name, `It needs ${one.needs()}.`);
        else if (one.waits) waiting.push(attempt(one, name));
        else await attempt(one, name);
      }
    }
    await Promise.all(waiting);
  } finally {
    service.stop();
    await product.stop();
  }
  console.log(counts);
  assert.equal(counts.failed, 0, 'Some limits do not hold.');
}
