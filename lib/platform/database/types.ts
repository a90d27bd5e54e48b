import type { Prisma, PrismaClient } from '@/generated/sqlite/client';

export type Param = string | number | bigint | boolean | Date | Uint8Array | null;

export interface Statement {
  sql: string;
  params: Param[];
  /** The transaction fails with ConflictError unless this statement changes a row. */
  guarded?: boolean;
}

/** The code of the driver's error when a guarded statement changes no row. */
export const GUARD_FAILED = 'GUARD_FAILED';

/**
 * Plain SQL that both databases understand, with ? placeholders and "Quoted" names. This is the path of a run, and
 * never loads Prisma. Rows are the same on both: integers are numbers, times are epoch milliseconds, booleans 0 or 1.
 */
export interface Sql {
  /** Atomic, and synced to disk when it resolves. */
  transact(statements: Statement[]): Promise<void>;
  /** One write with RETURNING. */
  mutate<Row>(sql: string, params: Param[]): Promise<Row[]>;
  /** Sees only committed data. */
  query<Row>(sql: string, params: Param[]): Promise<Row[]>;
}

export type Model = Uncapitalize<Prisma.ModelName>;
type ReadMethod = `find${'Unique' | 'First'}${'' | 'OrThrow'}` | 'findMany' | 'count' | 'aggregate' | 'groupBy';

export type Reader = { [Name in Model]: Pick<PrismaClient[Name], ReadMethod> };
/** The audit log can only be added to. */
export type Writer = Pick<PrismaClient, Exclude<Model, 'auditEvent'>> & {
  auditEvent: Pick<PrismaClient['auditEvent'], ReadMethod | 'createMany'>;
};

export interface Tables {
  read<T>(use: (tables: Reader) => Promise<T>): Promise<T>;
  /** One transaction. On SQLite all other writes wait for it, so `use` must not wait for one, or for anything slow. */
  write<T>(use: (tables: Writer) => Promise<T>): Promise<T>;
}

export type WorkspaceTables = Tables & { workspaceId: string };

/** A sole claim excludes every other. Shared ones exclude only that. */
export type ClaimMode = 'sole' | 'shared';

/** Reaches the other processes on the database that are listening at that moment. */
export interface Channel {
  send(text: string): Promise<void>;
  close(): Promise<void>;
}

export interface Database {
  sql: Sql;
  unscoped: Tables;
  /** Tables in which only this workspace's rows exist. */
  forWorkspace(workspaceId: string): WorkspaceTables;
  /**
   * For `lockInstance`. Resolves to the way to let go, or to nothing if another server keeps its claim. `ousted` hears
   * that the claim lapsed with its connection, and that another server took its place meanwhile.
   */
  claim(patienceMs: number, mode: ClaimMode, ousted?: () => void): Promise<(() => Promise<void>) | undefined>;
  /** Only on PostgreSQL. */
  openChannel(hear: (text: string) => void): Promise<Channel>;
  close(): Promise<void>;
}

/** Both databases' clients are typed as SQLite's. They come from one schema. */
export type Client = PrismaClient;

/** What differs between the databases. */
export interface Backend extends Pick<Database, 'sql' | 'claim' | 'openChannel' | 'close'> {
  loadClient(): Promise<Client>;
  /** What a transaction of the client's must ask for in order to write. */
  writeIsolation?: 'Serializable';
  /** Runs a write transaction when the database can take it. */
  inTurn<T>(write: () => Promise<T>): Promise<T>;
}
