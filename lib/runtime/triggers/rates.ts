import { LRUCache } from 'lru-cache';

const MINUTE_MS = 60_000;
const CHANNELS = 100_000;

/** A bucket for each channel that holds a minute's deliveries and refills evenly. It is this process's own. */
export class Rates {
  // With `max`, room for them all would be set aside at once.
  private readonly buckets = new LRUCache<string, { used: number; at: number }>({
    maxSize: CHANNELS,
    sizeCalculation: () => 1,
  });

  /** How long until there is room for a delivery. With `count` 1 and room now, it takes that room. */
  wait(id: string, perMinute: number, count: 0 | 1): number {
    const at = performance.now();
    const bucket = this.buckets.get(id) ?? { used: 0, at };
    const used = Math.max(0, Math.min(bucket.used, perMinute) - ((at - bucket.at) * perMinute) / MINUTE_MS);
    const waitMs = Math.max(0, ((used + 1 - perMinute) * MINUTE_MS) / perMinute);
    if (count > 0 && waitMs === 0) this.buckets.set(id, { used: used + count, at });
    return waitMs;
  }
}
