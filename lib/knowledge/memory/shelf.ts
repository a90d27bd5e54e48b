import { MillraceError } from '@/lib/errors';
import { formatBytes } from '@/lib/limits';
import { createQueue } from '@/lib/platform/database/queue';
import { fromBytes, quantise } from '../vector';
import type { Candidates, Change, Lookup } from './protocol';
import { IndexThread } from './thread';

export function storeTooLarge(capacity: number): MillraceError {
  const message = `The store's index would pass the ${formatBytes(capacity)} that this server gives to indexes. Keep less in it, move it to another backend, or raise MILLRACE_INDEX_MEMORY_MB.`;
  return new MillraceError('STORE_TOO_LARGE', message);
}

/** With all vectors at 8 bits in one buffer, which crosses to the thread as one small copy. */
function packed(changes: Change<Uint8Array>[]): Change[] {
  const all = changes.flatMap(({ chunks }) => chunks ?? []);
  const buffer = new Int8Array(all.reduce((sum, { vector }) => sum + (vector?.length ?? 0) / 4, 0));
  let used = 0;
  function pack(vector: Float32Array): Int8Array {
    used += vector.length;
    return quantise(vector, buffer.subarray(used - vector.length, used));
  }
  return changes.map(({ chunks, ...edition }) => ({
    ...edition,
    chunks:
      chunks?.map(({ text, page, metadata, vector }) => ({
        text,
        page,
        metadata,
        vector: vector && pack(fromBytes(vector)),
      })) ?? null,
  }));
}

/** One store's index, as the main thread knows it. */
export class Index {
  /** How far along the store's log it is. */
  revision = 0;
  /** It may lack the vectors up to this revision. */
  settled = 0;
  chunks = 0;
  bytes = 0;
  users = 0;
  readonly inTurn = createQueue();

  constructor(
    private readonly name: string,
    private readonly thread: IndexThread,
    private readonly makeRoom: (index: Index) => void,
  ) {}

  async apply(changes: Change<Uint8Array>[]): Promise<void> {
    Object.assign(this, await this.thread.call('apply', this.name, packed(changes), this.settled));
    this.makeRoom(this);
  }

  find(lookup: Lookup): Promise<Candidates> {
    return this.thread.call('find', this.name, lookup);
  }

  clear(): void {
    Object.assign(this, { revision: 0, settled: 0, chunks: 0, bytes: 0 });
    // It fails only if the thread has ended, and the index with it.
    this.thread.call('drop', this.name).catch(() => {});
  }
}

/** The indexes of all workspaces, within one bound. The one unused for longest makes way, and is built again on need. */
export class Shelf {
  private thread: IndexThread | undefined;
  private indexes = new Map<string, Index>();

  constructor(readonly capacity: number) {}

  /** Lends an index, which may be empty, to one user at a time. */
  async use<Result>(name: string, work: (index: Index) => Promise<Result>): Promise<Result> {
    if (!this.thread || this.thread.failure) {
      this.thread = new IndexThread();
      this.indexes = new Map();
    }
    const index = this.indexes.get(name) ?? new Index(name, this.thread, (grown) => this.makeRoom(grown));
    this.indexes.delete(name);
    this.indexes.set(name, index);
    index.users++;
    try {
      return await index.inTurn(() => work(index));
    } finally {
      index.users--;
    }
  }

  chunksIn(name: string): number {
    return this.indexes.get(name)?.chunks ?? 0;
  }

  /** One that is in use stays, until it has to make way. */
  forget(name: string): void {
    const index = this.indexes.get(name);
    if (index?.users !== 0) return;
    index.clear();
    this.indexes.delete(name);
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }

  private makeRoom(grown: Index): void {
    if (grown.bytes > this.capacity) throw storeTooLarge(this.capacity);
    let total = 0;
    for (const { bytes } of this.indexes.values()) total += bytes;
    for (const [name, { users, bytes }] of this.indexes) {
      if (total <= this.capacity) return;
      if (users > 0) continue;
      total -= bytes;
      this.forget(name);
    }
    if (total <= this.capacity) return;
    const message =
      'The memory for indexes is taken by other stores that are being searched. Try again, or raise MILLRACE_INDEX_MEMORY_MB.';
    throw new MillraceError('STORE_BUSY', message, { transient: true });
  }
}
