import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../stages/run.mjs';

export const PROVIDERS = ['sqlite', 'postgresql'];
export const MIGRATIONS = join(ROOT, 'prisma/migrations');

export function readSchema() {
  const folder = join(ROOT, 'prisma/schema');
  return readdirSync(folder)
    .sort()
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('\n');
}

/** The schema is written for SQLite. Its provider and its client's folder are the only places that say so. */
export function schemaFor(provider, schema) {
  return schema.replace('"sqlite"', `"${provider}"`).replace('generated/sqlite', `generated/${provider}`);
}

export function readMigrations(provider) {
  const folder = join(MIGRATIONS, provider);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d/.test(name)) : [];
  return names.sort().map((name) => ({ name, sql: readFileSync(join(folder, name, 'migration.sql'), 'utf8') }));
}
