import type { Document, Inserted } from '../knowledge/shapes';
import type { Chunking, Progress } from './shapes';

/** What a run may do for its ingestion. Each call may be repeated. */
export interface Ingesting {
  chunking: Chunking;
  /** The sources that it has brought, or failed to. */
  known(): Promise<string[]>;
  /** Replaces one source, within what is left of the store's budget. */
  insert(name: string, documents: Document[]): Promise<Inserted>;
  /** What the store holds from that source stays. */
  noteFailure(name: string, message: string): Promise<void>;
  remove(names: string[]): Promise<void>;
  report(progress: Progress): Promise<void>;
}
