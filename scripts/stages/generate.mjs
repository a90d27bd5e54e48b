import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROVIDERS, readMigrations, readSchema, schemaFor } from '../schema/source.mjs';
import { ROOT, run } from './run.mjs';

/** Writes each database's Prisma client, and its migrations as a module so that the bundle carries them. */
export async function generate() {
  const folder = join(ROOT, 'generated');
  mkdirSync(folder, { recursive: true });
  await Promise.all(
    PROVIDERS.map(async (provider) => {
      const schema = join(folder, `${provider}.prisma`);
      writeFileSync(schema, schemaFor(provider, readSchema()));
      writeFileSync(join(folder, `${provider}-migrations.json`), JSON.stringify(readMigrations(provider)));
      await run(
        process.execPath,
        ['node_modules/prisma/build/index.js', 'generate', '--no-hints', '--schema', schema],
        {
          // Generating never runs the native schema engine, but would download it unless this names a file.
          PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
          CHECKPOINT_DISABLE: '1',
        },
      );
    }),
  );
}
