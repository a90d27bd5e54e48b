import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { PrismaClient } from '@/generated/sqlite/client';
import type { Clients } from './types';

const OPTIONS = { timestampFormat: 'unixepoch-ms' } as const;

/** Prisma's adapter, with a connection that syncs every commit and transactions that take the write lock first. */
class WritingAdapter extends PrismaBetterSqlite3 {
  constructor(
    path: string,
    timeout: number,
    private readonly setup: string,
  ) {
    super({ url: path, timeout }, OPTIONS);
  }

  override async connect() {
    const connection = await super.connect();
    await connection.executeScript(this.setup);
    const beginDeferred = connection.startTransaction.bind(connection);
    // A deferred transaction that has read fails, without waiting, if another process writes before it does.
    connection.startTransaction = async () => {
      const transaction = await beginDeferred();
      try {
        await connection.executeScript('ROLLBACK; BEGIN IMMEDIATE');
      } catch (error) {
        await transaction.rollback();
        throw error;
      }
      return transaction;
    };
    return connection;
  }
}

/** An adapter has one connection, and all that is sent on it joins the open transaction. So reads get their own. */
export function createClients(path: string, timeout: number, writerSetup: string): Clients {
  return {
    reader: new PrismaClient({ adapter: new PrismaBetterSqlite3({ url: path, timeout, readonly: true }, OPTIONS) }),
    writer: new PrismaClient({ adapter: new WritingAdapter(path, timeout, writerSetup) }),
  };
}
