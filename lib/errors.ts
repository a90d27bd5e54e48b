/** An error as users meet it: in an API answer, on a step, or on a run. */
export interface Failure {
  code: string;
  message: string;
}

interface ErrorOptions {
  /** Trying again may succeed. Only such errors are retried by a node's error policy. */
  transient?: boolean;
  /** How long the other side asked us to stay away. */
  retryAfterMs?: number;
  /** Extra members of the API's `error` object, such as `field` or `problems`. */
  details?: Record<string, unknown>;
  cause?: unknown;
}

/** An error that is meant for a user: a stable code, and a message that says what happened, where, and what to do. */
export class MillraceError extends Error {
  readonly code: string;
  readonly transient: boolean;
  readonly retryAfterMs: number | undefined;
  readonly details: Record<string, unknown> | undefined;

  constructor(code: string, message: string, options: ErrorOptions = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.transient = options.transient ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.details = options.details;
  }
}

/** A request may have reached the other side, and no answer came back. A read may repeat; a write may not. */
export class UnansweredError extends MillraceError {
  constructor(code: string, message: string, cause?: unknown) {
    super(code, message, { transient: true, cause });
  }
}

/** What belongs to another workspace gets this same error, so that ids cannot be probed. */
export function notFound(kind: string): MillraceError {
  return new MillraceError('NOT_FOUND', `No such ${kind}.`);
}

/** For Millrace's errors, Node's and the drivers' alike. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** The database was away, or a process that worked for a step was ended, as by the signal that stops the server. */
export const isOutage = (error: unknown) => hasCode(error, 'DATABASE_UNAVAILABLE', 'PARSER_FAILED', 'BROWSER_STOPPED');
