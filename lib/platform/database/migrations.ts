import { hash, randomUUID } from 'node:crypto';
import { MillraceError } from '@/lib/errors';
import type { Statement } from './types';

interface Migration {
  name: string;
  sql: string;
}

export interface AppliedMigration {
  migration_name: string;
  checksum: string;
}

/** The table that Prisma Migrate keeps, so that its tools understand the database. */
export function createHistory(timeType: string): string {
  return `CREATE TABLE IF NOT EXISTS "_prisma_migrations" (
    "id" VARCHAR(36) PRIMARY KEY NOT NULL,
    "checksum" VARCHAR(64) NOT NULL,
    "finished_at" ${timeType},
    "migration_name" VARCHAR(255) NOT NULL,
    "logs" TEXT,
    "rolled_back_at" ${timeType},
    "started_at" ${timeType} NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "applied_steps_count" INTEGER NOT NULL DEFAULT 0
  )`;
}

export const READ_HISTORY = 'SELECT "migration_name", "checksum" FROM "_prisma_migrations"';

// Git may check a file out with either line ending.
const checksumOf = ({ sql }: Migration) => hash('sha256', sql.replaceAll('\r\n', '\n'));

export function record(migration: Migration): Statement {
  const now = new Date();
  return {
    sql: `INSERT INTO "_prisma_migrations"
      ("id", "checksum", "migration_name", "started_at", "finished_at", "applied_steps_count") VALUES (?, ?, ?, ?, ?, 1)`,
    params: [randomUUID(), checksumOf(migration), migration.name, now, now],
  };
}

/** The migrations still to apply. Refuses a database whose history this release does not share. */
export function pendingMigrations(known: Migration[], applied: AppliedMigration[]): Migration[] {
  for (const { migration_name: name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new MillraceError(
        'DATABASE_TOO_NEW',
        `A newer release of Millrace has migrated this database (${name}). Upgrade, or restore a backup made before it.`,
      );
    }
    if (checksumOf(migration) !== checksum) {
      throw new MillraceError(
        'MIGRATION_CHANGED',
        `The migration ${name} has changed since it was applied to this database. Restore its file, or use a new database.`,
      );
    }
  }
  return known.filter(({ name }) => !applied.some((row) => row.migration_name === name));
}
