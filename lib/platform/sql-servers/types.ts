import type { Socket } from 'node:net';
import type { Credential } from '@/lib/graph/credentials/shapes';

/** A tenant's own database. Millrace's is in ../database. */
export type SqlServer = Credential<'database'>;

export interface SqlResult {
  columns: string[];
  rows: unknown[][];
  /** The rows that were changed, or else those that were given. */
  count: number;
  insertId?: number | string;
}

/** One connection. An error that the server itself gave is a MillraceError; any other means the connection is lost. */
export interface Session {
  begin(writes: boolean, timeoutMs: number): Promise<unknown>;
  /** Exactly one statement, with its values bound by the server. */
  run(text: string, values: unknown[]): Promise<SqlResult>;
  commit(): Promise<unknown>;
  /** Drops all that the last statement may have left on the connection. */
  reset(): Promise<unknown>;
}

/** `socket` is not connected yet. */
export type Open = (server: SqlServer, address: string, socket: Socket) => Promise<Session>;
