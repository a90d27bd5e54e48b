import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import { PrismaClient } from '@/generated/sqlite/client';
import { BUSY_MS, WRITER_SETUP } from './sqlite-writer';

const OPTIONS = { timestampFormat: 'unixepoch-ms' } as const;

/**
 * Prisma's adapter has one connection, and all that is sent on it joins the open transaction. This one only reads,
 * except in a transaction that names its isolation level, which gets a second connection that syncs every commit.
 */
class TwoConnections extends PrismaBetterSqlite3 {
  constructor(private readonly url: string) {
    super({ url, timeout: BUSY_MS, readonly: true }, OPTIONS);
  }

  override async connect() {
    const reader = await super.connect();
    const writer = await new PrismaBetterSqlite3({ url: this.url, timeout: BUSY_MS }, OPTIONS).connect();
    await writer.executeScript(WRITER_SETUP);
    const beginReading = reader.startTransaction.bind(reader);
    const closeReader = reader.dispose.bind(reader);

    reader.startTransaction = async (isolationLevel) => {
      // Prisma begins one of its own around reads that it has batched.
      if (!isolationLevel) return beginReading();
      const transaction = await writer.startTransaction();
      try {
        // A deferred transaction that has read fails, without waiting, if another process writes before it does.
        await writer.executeScript('ROLLBACK; BEGIN IMMEDIATE');
      } catch (error) {
        await transaction.rollback();
        throw error;
      }
      return transaction;
    };
    reader.dispose = () => closeReader().then(() => writer.dispose());
    return reader;
  }
}

/** One client serves both connections, since each client takes 15 MB. */
export const createClient = (path: string) => new PrismaClient({ adapter: new TwoConnections(path) });
