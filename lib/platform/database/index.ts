import { lazily } from '../lazily';
import type { Settings } from '../settings';
import { rethrow } from './errors';
import { scopeToWorkspace } from './scope';
import type { Backend, Clients, Database, Tables } from './types';

export { ConflictError } from './errors';
export type { Channel, Database, Param, Reader, Sql, Statement, WorkspaceTables, Writer } from './types';

const TRANSACTION_LIMITS = { maxWait: 15_000, timeout: 30_000 };

function tablesOver(backend: Backend, clients: () => Promise<Clients>): Tables {
  return {
    read: (use) =>
      clients()
        .then(({ reader }) => use(reader))
        .catch(rethrow),
    write: (use) =>
      clients()
        .then(async ({ writer }) => {
          // The first connection compiles Prisma's engine, and other writes should not wait for that.
          await writer.$connect();
          return backend.inTurn(() => writer.$transaction(use, TRANSACTION_LIMITS));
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
  let loaded: Clients | undefined;
  let closing: Promise<void> | undefined;
  const loadClients = lazily(async () => {
    loaded = await backend.loadClients();
    return loaded;
  });

  return {
    sql: backend.sql,
    unscoped: tablesOver(backend, loadClients),
    forWorkspace(workspaceId) {
      const scoped = lazily(async () => {
        const { reader, writer } = await loadClients();
        return { reader: scopeToWorkspace(reader, workspaceId), writer: scopeToWorkspace(writer, workspaceId) };
      });
      return { ...tablesOver(backend, scoped), workspaceId };
    },
    claim: backend.claim,
    openChannel: backend.openChannel,
    close() {
      closing ??= backend
        .inTurn(() => Promise.all([loaded?.reader.$disconnect(), loaded?.writer.$disconnect()]))
        .then(backend.close);
      return closing;
    },
  };
}
