import { LRUCache } from 'lru-cache';

/** How long a change made by another process may go unseen. */
const RECENT_MS = 1000;
/** Sizes are characters of stored text. The parsed or compiled form takes a multiple of that. */
const CAPACITY = 32 * 1024 * 1024;
const ENTRY_SIZE = 256;

export interface Cache<Value> {
  /** Callers who ask during a load share it. A failure is not kept, so what is new is found at once. */
  get(key: string): Promise<Value>;
  /** Call it after the change is committed. A load that began earlier is never stored. */
  forget(key: string): void;
}

interface Source<Value> {
  load(key: string): Promise<Value>;
  sizeOf?(value: Value): number;
}

/** Caches of one name share their entries. */
export interface Memory {
  /** For what can change. */
  recent<Value>(name: string, source: Source<Value>): Cache<Value>;
  /** For what never does. */
  lasting<Value>(name: string, source: Source<Value>): Cache<Value>;
}

type Entries = LRUCache<string, Promise<unknown>>;

function cacheIn<Value>(entries: Entries, name: string, { load, sizeOf }: Source<Value>): Cache<Value> {
  const prefix = `${name}/`;

  function fill(key: string): Promise<Value> {
    const place = prefix + key;
    const loading = load(key);
    const isCurrent = () => entries.peek(place) === loading;
    entries.set(place, loading, { size: ENTRY_SIZE + key.length });
    loading.then(
      (value) => {
        if (!sizeOf || !isCurrent()) return;
        // The cache takes a new size only with a new value.
        entries.set(place, Promise.resolve(value), { size: ENTRY_SIZE + sizeOf(value), noUpdateTTL: true });
      },
      () => isCurrent() && entries.delete(place),
    );
    return loading;
  }

  return {
    get: (key) => (entries.get(prefix + key) as Promise<Value> | undefined) ?? fill(key),
    forget: (key) => void entries.delete(prefix + key),
  };
}

/** One bound holds for the whole process, however many workspaces it serves. */
export function createMemory(): Memory & { forgetAll(prefix: string): void } {
  const recent: Entries = new LRUCache({ maxSize: CAPACITY, ttl: RECENT_MS, ttlResolution: 0 });
  const lasting: Entries = new LRUCache({ maxSize: CAPACITY });
  return {
    recent: (name, source) => cacheIn(recent, name, source),
    lasting: (name, source) => cacheIn(lasting, name, source),
    forgetAll(prefix) {
      for (const entries of [recent, lasting]) {
        for (const place of [...entries.keys()]) if (place.startsWith(prefix)) entries.delete(place);
      }
    },
  };
}
