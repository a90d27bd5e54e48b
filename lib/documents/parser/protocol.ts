import type { Failure } from '@/lib/errors';

export type Jobs = Record<string, (input: never) => unknown>;

export interface Request {
  job: string;
  /** What errors call the file. */
  name: string;
  input: unknown;
}

/** A value travels as JSON, which the main thread parses faster than it clones. */
export type Outcome =
  { json: string } | { bytes: Uint8Array } | { failure: Failure; details?: Record<string, unknown> };

/** `spent` says that the process holds so much memory that its next job could be blamed for it. */
export type Reply = 'ready' | (Outcome & { spent: boolean });

/** What V8 says on standard error as it gives up. The watchdog says the same. */
export const OUT_OF_MEMORY = 'out of memory';
