import pg from 'pg';
import { hasCode } from '../disk';

/** Advisory locks are per database. The numbers spell "mill" and "serv". */
const TAKE_LOCK = 'SELECT pg_advisory_lock(1835625580, 1936028278)';
const LOCK_NOT_AVAILABLE = '55P03';
const RETAKE_MS = 1000;

/** Holds a session lock, which PostgreSQL drops when this process dies, and takes it again after a lost connection. */
export async function claimPostgresql(
  config: pg.ClientConfig,
  patienceMs: number,
): Promise<(() => Promise<void>) | undefined> {
  let session: pg.Client;
  let retake: NodeJS.Timeout | undefined;
  let released = false;

  async function take(): Promise<void> {
    const client = new pg.Client(config);
    session = client;
    // An error ends the connection, and its end is handled.
    client.on('error', () => {});
    try {
      await client.connect();
      // The keep-alives let PostgreSQL notice a server whose machine lost power.
      await client.query(`SET lock_timeout = ${patienceMs}; SET tcp_keepalives_idle = 10;
        SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; ${TAKE_LOCK}`);
    } catch (error) {
      await client.end();
      throw error;
    }
    client.once('end', takeLater);
  }

  function takeLater(): void {
    if (!released) retake = setTimeout(() => take().catch(takeLater), RETAKE_MS).unref();
  }

  try {
    await take();
  } catch (error) {
    if (hasCode(error, LOCK_NOT_AVAILABLE)) return undefined;
    throw error;
  }
  return () => {
    released = true;
    clearTimeout(retake);
    return session.end();
  };
}
