import { hashToken } from '../crypto';
import type { Connection } from './connection';
import type { SqlServer } from './types';

const IDLE_MS = 2000;

/** Connections between statements, by who may use them. Each closes by itself. */
const idle = new Map<string, Map<Connection, NodeJS.Timeout>>();

function remove(key: string, connection: Connection): Connection {
  const kept = idle.get(key);
  clearTimeout(kept?.get(connection));
  kept?.delete(connection);
  if (kept?.size === 0) idle.delete(key);
  return connection;
}

export const poolKey = (workspaceId: string, server: SqlServer, address: string) =>
  hashToken(JSON.stringify([workspaceId, server, address]));

/** A connection on which `begin` has succeeded. One that died while it was idle is passed over. */
export async function take(
  key: string,
  open: () => Promise<Connection>,
  begin: (connection: Connection) => Promise<unknown>,
): Promise<Connection> {
  for (;;) {
    const [kept] = idle.get(key)?.keys() ?? [];
    const connection = kept ? remove(key, kept) : await open();
    try {
      await begin(connection);
      return connection;
    } catch (error) {
      connection.close();
      if (!kept) throw error;
    }
  }
}

export async function giveBack(key: string, connection: Connection): Promise<void> {
  try {
    await connection.within(IDLE_MS, connection.session.reset);
  } catch {
    return connection.close();
  }
  const closing = setTimeout(() => remove(key, connection).close(), IDLE_MS);
  idle.set(key, (idle.get(key) ?? new Map()).set(connection, closing));
}
