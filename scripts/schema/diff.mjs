import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { schemaFor } from './source.mjs';

// Prisma's native schema engine is a download. This is the same engine as WebAssembly, from the registry.
const glue = createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg');
const { instance } = await WebAssembly.instantiate(readFileSync(glue.replace(/\.js$/, '.wasm')), {
  './schema_engine_bg.js': bindings,
});
bindings.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

const ADJUSTMENTS = {
  // Times are stored as milliseconds, and CURRENT_TIMESTAMP would be text.
  sqlite: (sql) => sql.replaceAll('CURRENT_TIMESTAMP', "(CAST(round(unixepoch('subsec') * 1000) AS INTEGER))"),
  // Text sorts by its bytes, as in SQLite, whatever the server's locale.
  postgresql: (sql) => sql.replace(/(?<=" +| TYPE )TEXT\b/g, 'TEXT COLLATE "C"'),
};

/** The SQL that takes a database from one schema (or from nothing) to another. Empty when they are the same. */
export async function diffSchemas(provider, from, to) {
  const target = (schema) =>
    schema === undefined
      ? { tag: 'empty' }
      : { tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content: schemaFor(provider, schema) }] };
  const engine = await bindings.SchemaEngine.new(
    { datamodels: [['schema.prisma', schemaFor(provider, to)]] },
    () => {},
    offlineAdapter(),
  );
  const { exitCode, stdout } = await engine.diff({
    from: target(from),
    to: target(to),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? '' : `${ADJUSTMENTS[provider](stdout).trim()}\n`;
}

/**
 * The engine insists on a driver adapter, though it takes the dialect from the schemas. It would ask a PostgreSQL
 * adapter for the server's version, and asks a SQLite one nothing.
 */
function offlineAdapter() {
  const refuse = () => Promise.reject(new Error('Comparing schemas needs no database.'));
  const identity = { provider: 'sqlite', adapterName: 'offline', errorRegistry: {} };
  const connection = {
    ...identity,
    queryRaw: refuse,
    executeRaw: refuse,
    executeScript: refuse,
    startTransaction: refuse,
    dispose: refuse,
  };
  const connect = async () => ({ ok: true, value: connection });
  return { ...identity, connect, connectToShadowDb: connect };
}
