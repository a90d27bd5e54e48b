import type { Condition } from '../filter';

export interface IndexedChunk<Vector = Int8Array> {
  text: string;
  page: number | null;
  metadata: string;
  /** Absent where the store's backend is known to have it. */
  vector?: Vector;
}

/** A piece of a store's log. A large edition comes in several, one after another. */
export interface Change<Vector = Int8Array> {
  editionId: string;
  source: string;
  revision: number;
  /** Null for a removal. */
  chunks: IndexedChunk<Vector>[] | null;
}

export interface Lookup {
  /** For the keyword side. */
  text: string | undefined;
  vector: Float32Array | undefined;
  filter: Condition[];
  /** How many candidates each side gives. */
  depth: number;
  /** The candidates of the store's backend, which may be stale. */
  offered: string[];
}

export interface Candidates {
  /** The BM25 score of each candidate, by its key. */
  scores: Map<string, number>;
  /** How many of those offered are live and meet the filter. */
  accepted: number;
  /** How many chunks the vector side brought, from the backend and from memory. */
  reached: number;
}

export interface Size {
  bytes: number;
  chunks: number;
}

export interface Operations {
  /** The backend has all vectors up to the revision `settled`. */
  apply(index: string, changes: Change[], settled: number): Size;
  find(index: string, lookup: Lookup): Candidates;
  drop(index: string): void;
}
