import { MillraceError } from '@/lib/errors';
import { GUARD_FAILED, type Statement } from './types';

/** A guarded statement changed no row, or a unique key is taken. Nothing of the transaction was kept. */
export class ConflictError extends Error {
  /** All the guarded statements that changed no row, if the transaction was tried to its end. Otherwise empty. */
  refused: Statement[] = [];
}

interface DriverError {
  code?: unknown;
  originalCode?: unknown;
  cause?: DriverError;
  meta?: { driverAdapterError?: DriverError };
}

// Codes of SQLite, of PostgreSQL (SQLSTATE), of sockets, and of Prisma where it hides the driver's own.
const CONFLICT = /^(SQLITE_CONSTRAINT_(UNIQUE|PRIMARYKEY)|23505)$/;
const NUL_IN_TEXT = '22021';
const TOO_LARGE = /^(54000|22003)$/;
const UNAVAILABLE = [
  /^SQLITE_(BUSY|FULL|IOERR|CANTOPEN|READONLY|NOMEM|CORRUPT|NOTADB)/,
  /^(08...|28...|53...|57...|58...|3D000|25006|25P03|55000|40001|40P01)$/,
  /^E(CONNREFUSED|CONNRESET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOSTUNREACH|NETUNREACH)$/,
  /^P(1001|1002|1008|1017|2024|2028)$/,
];
/** node-postgres gives these no code. */
const CONNECTION_LOST = /Connection terminated|timeout exceeded when trying to connect|is not queryable/;

function codeOf(error: DriverError): string {
  return String((error.meta?.driverAdapterError ?? error).cause?.originalCode ?? error.code);
}

/** The error that callers should see for one from a driver or from Prisma. Any other comes back as it is. */
function translate(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof MillraceError) return error;
  const code = codeOf(error as DriverError);
  const options = { cause: error };
  if (CONFLICT.test(code)) return new ConflictError('A row with this key exists.', options);
  if (code === GUARD_FAILED) return new ConflictError(error.message);
  if (code === NUL_IN_TEXT) {
    return new MillraceError('INVALID_REQUEST', 'Text cannot hold the NUL character (\\u0000). Remove it.', options);
  }
  if (TOO_LARGE.test(code)) {
    return new MillraceError('INVALID_REQUEST', 'A key or a number is too large to store. Use a smaller one.', options);
  }
  if (UNAVAILABLE.some((codes) => codes.test(code)) || CONNECTION_LOST.test(error.message))
    return unavailable(code === 'undefined' ? 'connection lost' : code, error);
  return error;
}

export function unavailable(reason: string, cause: unknown): MillraceError {
  const message = `The database is unavailable (${reason}). Try again; if it lasts, check that it is up, lets Millrace in and has disk space.`;
  return new MillraceError('DATABASE_UNAVAILABLE', message, { cause, transient: true });
}

export function rethrow(error: unknown): never {
  throw translate(error);
}
