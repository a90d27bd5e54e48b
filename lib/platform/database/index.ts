import { lazily } from '../lazily';
import type { Settings } from '../settings';
import { rethrow } from './errors';
import { scopeToWorkspace } from './scope';
import type { Backend, Client, Database, Tables } from './types';

export { ConflictError } from './errors';
export type { Channel, Database, Param, Reader, Sql, Statement, WorkspaceTables, Writer } from './types';

const TRANSACTION_LIMITS = { maxWait: 15_000, timeout: 30_000 };

function tablesOver(backend: Backend, load: () => Promise<Client>): Tables {
  const options = { isolationLevel: backend.writeIsolation, ...TRANSACTION_LIMITS };
  return {
    read: (use) => load().then(use).catch(rethrow),
    write: (use) =>
      load()
        .then(async (client) => {
          // The first connection compiles Prisma's engine, and other writes should not wait for that.
          await client.$connect();
          return backend.inTurn(() => client.$transaction(use, options));
        })
        .catch(rethrow),
  };
}

async function openBackend({ dataDir, databaseUrl }: Pick<Settings, 'dataDir' | 'databaseUrl'>): Promise<Backend> {
  return databaseUrl === undefined
    ? (await import('./sqlite')).openSqlite(dataDir)
    : (await import('./postgresql')).openPostgresql(databaseUrl);
}

/** Opens the database and migrates it. Prisma loads only when `read` or `write` is first called. */
export async function openDatabase(settings: Pick<Settings, 'dataDir' | 'databaseUrl'>): Promise<Database> {
  const backend = await openBackend(settings).catch(rethrow);
  let loaded: Client | undefined;
  let closing: Promise<void> | undefined;
  const loadClient = lazily(async () => {
    loaded = await backend.loadClient();
    return loaded;
  });

  return {
    sql: backend.sql,
    unscoped: tablesOver(backend, loadClient),
    forWorkspace(workspaceId) {
      const scoped = lazily(async () => scopeToWorkspace(await loadClient(), workspaceId));
      return { ...tablesOver(backend, scoped), workspaceId };
    },
    claim: backend.claim,
    openChannel: backend.openChannel,
    close() {
      closing ??= backend.inTurn(async () => loaded?.$disconnect()).then(backend.close);
      return closing;
    },
  };
}
