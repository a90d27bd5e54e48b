import { MillraceError, UnansweredError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { connectionFailed, type Outbound } from '../outbound';
import { Slots } from '../slots';
import { Connection } from './connection';
import { giveBack, poolKey, take } from './pool';
import type { SqlResult, SqlServer } from './types';

/** How much longer than the statement's limit to wait, so that a server that keeps the limit itself can say so. */
const SLACK_MS = 1000;
const BEGIN_MS = 10_000;

const slots = new Slots(Number.POSITIVE_INFINITY, LIMITS.sqlConnections);

interface SqlRequest {
  text: string;
  values: unknown[];
  /** Without this, the server refuses whatever would change something. */
  writes: boolean;
  timeoutMs: number;
}

interface Caller {
  workspaceId: string;
  outbound: Outbound;
  signal: AbortSignal;
  /** Asked at the last moment. An error that it gives is the statement's, and nothing is sent. */
  veto?(): Error | undefined;
}

async function transact(connection: Connection, { text, values, timeoutMs }: SqlRequest, caller: Caller) {
  const { session } = connection;
  const objection = caller.veto?.();
  if (objection) throw objection;
  const result = await connection.within(timeoutMs + SLACK_MS, () => session.run(text, values), caller.signal);
  if (result.rows.length > LIMITS.sqlRows) {
    throw new MillraceError('RESULT_TOO_LARGE', `The result has more than ${LIMITS.sqlRows} rows. Add a LIMIT.`);
  }
  await connection.within(timeoutMs + SLACK_MS, session.commit);
  return result;
}

/** Runs one statement in a transaction of its own. It fails as an outbound request does. */
export async function runStatement(server: SqlServer, request: SqlRequest, caller: Caller): Promise<SqlResult> {
  const { host, port } = server;
  const address = await caller.outbound.addressOf(host, port);
  const key = poolKey(caller.workspaceId, server, address);
  return slots.run(caller, async () => {
    const connection = await take(
      key,
      () => Connection.open(server, address),
      (taken) => taken.within(BEGIN_MS, () => taken.session.begin(request.writes, Math.ceil(request.timeoutMs))),
    ).catch((error) => {
      throw error instanceof MillraceError ? error : connectionFailed(host, error);
    });
    try {
      const result = await transact(connection, request, caller);
      await giveBack(key, connection);
      return result;
    } catch (error) {
      // The server rolls back what a closed connection had begun.
      connection.close();
      if (error instanceof MillraceError) throw error;
      throw new UnansweredError(
        'CONNECTION_LOST',
        `${host} did not finish the statement (${(error as Error).message}).`,
        error,
      );
    }
  });
}

/** Signs in, and asks nothing. */
export async function testSqlServer(server: SqlServer, outbound: Outbound): Promise<void> {
  (await Connection.open(server, await outbound.addressOf(server.host, server.port))).close();
}
