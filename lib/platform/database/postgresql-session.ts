import { randomInt } from 'node:crypto';
import pg from 'pg';
import { hasCode } from '@/lib/errors';
import type { Channel, ClaimMode } from './types';

/** Advisory locks are per database. The numbers spell "mill" and "serv". */
const LOCK = { sole: 'pg_advisory_lock', shared: 'pg_advisory_lock_shared' };
const LOCK_KEY = '1835625580, 1936028278';
const LOCK_NOT_AVAILABLE = '55P03';
const RECONNECT_MS = 1000;
/** They let PostgreSQL notice a server whose machine lost power. */
const KEEP_ALIVES = 'SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3';

const CHANNEL = 'millrace';
/** A notification holds under 8,000 bytes. */
const PIECE_CHARACTERS = 7900;

/** A connection of its own, which is made and set up again whenever it is lost. */
async function keepSession(config: pg.ClientConfig, setUp: (client: pg.Client) => Promise<unknown>) {
  let session: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  let closed = false;

  async function connect(): Promise<void> {
    const client = new pg.Client(config);
    session = client;
    // An error ends the connection, and its end is handled.
    client.on('error', () => {});
    try {
      await client.connect();
      await client.query(KEEP_ALIVES);
      await setUp(client);
    } catch (error) {
      await client.end();
      throw error;
    }
    client.once('end', connectLater);
  }

  function connectLater(): void {
    if (!closed) retry = setTimeout(() => connect().catch(connectLater), RECONNECT_MS).unref();
  }

  await connect();
  return {
    current: () => session,
    close(): Promise<void> {
      closed = true;
      clearTimeout(retry);
      return session.end();
    },
  };
}

/** Holds a session lock, which PostgreSQL drops when this process dies, and takes it again after a lost connection. */
export async function claimPostgresql(
  config: pg.ClientConfig,
  patienceMs: number,
  mode: ClaimMode,
  ousted?: () => void,
) {
  // A lost session can linger with its locks. Only it can hold this one, so it is never mistaken for another server.
  const takeOwn = `SET lock_timeout = ${patienceMs}; SELECT pg_advisory_lock(${randomInt(2 ** 32, 2 ** 48)})`;
  let onRefusal: typeof ousted;
  try {
    const { close } = await keepSession(config, async (client) => {
      await client.query(takeOwn);
      await client.query(`SELECT ${LOCK[mode]}(${LOCK_KEY})`).catch((error) => {
        if (hasCode(error, LOCK_NOT_AVAILABLE)) onRefusal?.();
        throw error;
      });
    });
    onRefusal = ousted;
    return close;
  } catch (error) {
    if (hasCode(error, LOCK_NOT_AVAILABLE)) return undefined;
    throw error;
  }
}

/** A long text goes in pieces. They are sent by one statement, so they arrive together and in order. */
export async function openPostgresqlChannel(config: pg.ClientConfig, hear: (text: string) => void): Promise<Channel> {
  const session = await keepSession(config, async (client) => {
    const { rows } = await client.query('SELECT pg_backend_pid() AS "own"');
    let gathered = '';
    client.on('notification', ({ processId, payload = '' }) => {
      if (processId === rows[0].own) return;
      const [left, piece] = payload.split(' ');
      gathered += piece;
      if (left !== '0') return;
      const text = Buffer.from(gathered, 'base64').toString();
      gathered = '';
      hear(text);
    });
    // A notification is not kept over a crash, so there is nothing for its commit to wait for.
    await client.query(`SET synchronous_commit = off; LISTEN ${CHANNEL}`);
  });

  return {
    async send(text) {
      const encoded = Buffer.from(text).toString('base64');
      const count = Math.ceil(encoded.length / PIECE_CHARACTERS);
      const pieces = Array.from(
        { length: count },
        (_, index) => `${count - index - 1} ${encoded.slice(index * PIECE_CHARACTERS, (index + 1) * PIECE_CHARACTERS)}`,
      );
      await session
        .current()
        .query(`SELECT pg_notify('${CHANNEL}', "piece") FROM unnest($1::text[]) AS "piece"`, [pieces]);
    },
    close: session.close,
  };
}
