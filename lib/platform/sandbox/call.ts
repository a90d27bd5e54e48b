import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Job, Outcome } from './protocol';

export interface CodeRequest {
  /** Whose turn it takes. */
  workspaceId: string;
  /** The body of an async function, which reads `input` as `args` and as `$json`. */
  code: string;
  input: unknown;
  /** Time spent waiting for a thread does not count. */
  timeoutSeconds: number;
  signal: AbortSignal;
  onConsole(line: string): void;
}

function errorOf(outcome: Exclude<Outcome, { kind: 'returned' }>): MillraceError {
  switch (outcome.kind) {
    case 'threw':
      return new MillraceError('CODE_ERROR', `${outcome.message}${outcome.line ? ` (line ${outcome.line})` : ''}`);
    case 'never-settled':
      return new MillraceError('CODE_ERROR', 'The code waits for a promise that nothing will ever resolve.');
    case 'out-of-memory': {
      const message = `The code needs more than ${formatBytes(LIMITS.codeMemoryBytes)} of memory. Give it less at a time.`;
      return new MillraceError('CODE_OUT_OF_MEMORY', message);
    }
    case 'too-large': {
      const message = `The code returned more than ${formatBytes(LIMITS.valueBytes)}. Return less.`;
      return new MillraceError('VALUE_TOO_LARGE', message);
    }
  }
}

/** A request on its way through the pool. The first thing to settle it wins. */
export class Call {
  readonly job: Job;
  settled = false;

  constructor(
    readonly request: CodeRequest,
    input: string,
    private readonly resolve: (json: string) => void,
    private readonly reject: (reason: unknown) => void,
  ) {
    this.job = { code: request.code, input };
  }

  finish(outcome: Outcome): void {
    this.settled = true;
    if (outcome.kind === 'returned') this.resolve(outcome.json);
    else this.reject(errorOf(outcome));
  }

  fail(reason: unknown): void {
    this.settled = true;
    this.reject(reason);
  }

  timeOut(): void {
    const message = `The code ran past its time limit of ${this.request.timeoutSeconds} s. Look for an endless loop, or raise the limit.`;
    this.fail(new MillraceError('CODE_TIMEOUT', message));
  }
}
