/** What a thread is started with. */
export interface Setup {
  memoryBytes: number;
  outputCharacters: number;
  consoleCharacters: number;
  /** A thread begins no further job of a batch after this long. */
  sliceMs: number;
  /** Given only where a thread can have a priority of its own. */
  priority: number | undefined;
}

/** A thread is sent jobs in batches, because a round trip for each would wait on the main thread's event loop. */
export interface Job {
  code: string;
  /** JSON. */
  input: string;
}

export type Outcome =
  | { kind: 'returned'; json: string }
  | { kind: 'threw'; message: string; line?: number }
  | { kind: 'out-of-memory' | 'too-large' | 'never-settled' };

export type Reply =
  | { type: 'ready' }
  | { type: 'console'; line: string }
  /** `next` says what the thread does now: the batch's next job, nothing, or nothing ever again. */
  | { type: 'outcome'; outcome: Outcome; next: 'job' | 'rest' | 'retire' };
