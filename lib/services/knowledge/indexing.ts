import type { Index } from '@/lib/knowledge/memory/shelf';
import { readLog } from './log';
import { type Placement, settledOf } from './placements';
import type { Scope } from './scope';
import type { StoreRow } from './stores';

async function catchUp(scope: Scope, store: StoreRow, index: Index, settled: number, signal?: AbortSignal) {
  if (index.revision >= store.revision && index.settled >= settled) return;
  index.settled = Math.max(index.settled, settled);
  let applying = Promise.resolve();
  try {
    await index.apply([]);
    const start = { revision: index.revision, position: 0 };
    for await (const { changes, cursor } of readLog(scope, store.id, start, index.settled)) {
      signal?.throwIfAborted();
      // The next page is read while the thread takes in this one.
      const earlier = applying;
      applying = index.apply(changes);
      applying.catch(() => {});
      await earlier;
      index.revision = cursor.revision;
    }
    await applying;
  } catch (error) {
    await applying.catch(() => {});
    index.clear();
    throw error;
  }
  index.revision = Math.max(index.revision, store.revision);
}

/** Lends the store's index once it is at least as new as `store`. With `remote`, it has only the vectors that that may lack. */
export function withIndex<Result>(
  scope: Scope,
  store: StoreRow,
  { remote, settled = settledOf(remote), signal }: { remote?: Placement; settled?: number; signal?: AbortSignal },
  work: (index: Index) => Promise<Result> | Result,
): Promise<Result> {
  return scope.shelf.use(remote?.id ?? store.id, async (index) => {
    await catchUp(scope, store, index, settled, signal);
    // An index that lay idle for long may have missed removals that have since left the log.
    if (index.revision === store.revision && index.chunks !== store.chunks) {
      index.clear();
      await catchUp(scope, store, index, settled, signal);
    }
    return work(index);
  });
}
