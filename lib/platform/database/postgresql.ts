import pg from 'pg';
import migrations from '@/generated/postgresql-migrations.json';
import { ConflictError, rethrow } from './errors';
import { type AppliedMigration, createHistory, pendingMigrations, READ_HISTORY, record } from './migrations';
import { toQuery } from './postgresql-query';
import { claimPostgresql, openPostgresqlChannel } from './postgresql-session';
import type { Backend, Param, Statement } from './types';

/**
 * Whatever the server's defaults are, times are UTC in ISO form and a commit is on disk before it is answered. A
 * process that freezes inside a transaction loses its row locks before it loses its leases.
 */
const SESSION_SETUP = `SET TIME ZONE 'UTC'; SET DateStyle = 'ISO'; SET idle_in_transaction_session_timeout = '10s';
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;
const DEADLOCK = '40P01';
/** Prisma Migrate's own lock. */
const LOCK_MIGRATIONS = 'SELECT pg_advisory_xact_lock(72707369)';

async function inTransaction(pool: pg.Pool, work: (client: pg.PoolClient) => Promise<void>): Promise<void> {
  const client = await pool.connect();
  let broken = false;
  try {
    await client.query('BEGIN');
    await work(client);
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK').catch(() => {
      broken = true;
    });
    throw error;
  } finally {
    client.release(broken);
  }
}

/** The pool's own `query` closes its connection after any error, so a full disk would bring a storm of new ones. */
async function onConnection<Result>(pool: pg.Pool, work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
  const client = await pool.connect();
  return work(client).finally(() => client.release());
}

async function migrate(client: pg.PoolClient): Promise<void> {
  await client.query(LOCK_MIGRATIONS);
  await client.query(createHistory('TIMESTAMPTZ'));
  const applied = await client.query<AppliedMigration>(READ_HISTORY);
  for (const migration of pendingMigrations(migrations, applied.rows)) {
    await client.query(migration.sql);
    const { sql, params } = record(migration);
    await client.query(toQuery(sql, params));
  }
}

export async function openPostgresql(connectionString: string): Promise<Backend> {
  const config = { connectionString, application_name: 'millrace', connectionTimeoutMillis: 10_000, keepAlive: true };
  const pool = new pg.Pool({ ...config, pipeline: true, onConnect: (client) => client.query(SESSION_SETUP) });
  // A lost connection fails its query, if it has one, and leaves the pool. Unheard, its event would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));

  try {
    await inTransaction(pool, migrate);
  } catch (error) {
    await pool.end();
    throw error;
  }

  async function query<Row>(sql: string, params: Param[]): Promise<Row[]> {
    return (await onConnection(pool, (client) => client.query(toQuery(sql, params))).catch(rethrow)).rows;
  }

  /** All are sent before any answer is read, so a commit takes the same few round trips whatever its size. */
  async function execute(client: pg.PoolClient, statements: Statement[]): Promise<void> {
    const results = await Promise.all(statements.map(({ sql, params }) => client.query(toQuery(sql, params))));
    const refused = statements.filter(({ guarded }, index) => guarded && !results[index]?.rowCount);
    if (refused.length > 0) throw Object.assign(new ConflictError('A guarded statement changed no row.'), { refused });
  }

  // One statement is atomic by itself, which saves two round trips.
  const attempt = (statements: Statement[]) =>
    (statements.length === 1 ? onConnection : inTransaction)(pool, (client) => execute(client, statements));
  // Two processes may claim the same runs in opposite orders, and the new runs in the loser's commit are not to blame.
  const transact = (statements: Statement[]) =>
    attempt(statements).catch((error) => (error.code === DEADLOCK ? attempt(statements) : Promise.reject(error)));

  return {
    sql: { query, mutate: query, transact: (statements) => transact(statements).catch(rethrow) },
    inTurn: (write) => write(),
    async loadClient() {
      const { createClient } = await import('./postgresql-client');
      // Prisma names a schema in every query. It must be the one in which plain SQL finds the tables.
      const { rows } = await pool.query('SELECT current_schema() AS "schema"');
      return createClient(pool, rows[0].schema);
    },
    claim: (...terms) => claimPostgresql(config, ...terms).catch(rethrow),
    openChannel: (hear) => openPostgresqlChannel(config, hear).catch(rethrow),
    close: () => pool.end(),
  };
}
