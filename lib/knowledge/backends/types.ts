import type { Condition, Fields } from '../filter';

export interface VectorRecord {
  key: string;
  vector: Float32Array;
  fields: Fields;
}

/**
 * A copy of one store's vectors that can say which are nearest. The database stays the truth: every call may be
 * repeated, and whatever `nearest` gives is checked against it and scored anew.
 */
export interface Backend {
  /** Fails unless the store can be kept here. */
  check(dimensions: number | null): Promise<void>;
  put(records: VectorRecord[]): Promise<void>;
  /** At most 1,000. */
  remove(keys: string[]): Promise<void>;
  /** The keys, best first, among the records that meet the filter. */
  nearest(vector: Float32Array, count: number, filter: Condition[]): Promise<string[]>;
  clear(): Promise<void>;
}

/** The most that any backend is asked for, which is Pinecone's limit. */
export const MOST_NEAREST = 10_000;
