// Writes the next migration for both databases: what changed in the schema since the last one.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { MIGRATIONS, PROVIDERS, readMigrations, readSchema } from './schema/source.mjs';
import { ensureGenerated, ensureInstalled } from './stages/index.mjs';

const name = process.argv[2] ?? '';
if (!/^[a-z0-9_-]+$/.test(name)) {
  console.error('Name the migration in lower case, as in: npm run migration -- add-schedules');
  process.exit(1);
}

await ensureInstalled();
const { diffSchemas } = await import('./schema/diff.mjs');

const snapshot = join(MIGRATIONS, 'migrated.prisma');
const before = existsSync(snapshot) ? readFileSync(snapshot, 'utf8') : undefined;
const after = readSchema();

for (const provider of PROVIDERS) {
  const sql = await diffSchemas(provider, before, after);
  if (sql === '') {
    console.log(`${provider}: the schema has not changed.`);
    continue;
  }
  const number = String(readMigrations(provider).length + 1).padStart(4, '0');
  const folder = join(MIGRATIONS, provider, `${number}_${name}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'migration.sql'), sql);
  console.log(`${provider}: wrote ${relative('.', folder)}/migration.sql`);
}
writeFileSync(snapshot, after);
await ensureGenerated();
