import Sqlite from 'better-sqlite3';
import { expect, it } from 'vitest';
import { diffSchemas } from '@/scripts/schema/diff.mjs';
import { readMigrations, readSchema } from '@/scripts/schema/source.mjs';
import { administer, describeOnBothDatabases } from '@/tests/support/database';
import { readSettings } from '../settings';
import { openDatabase } from '.';

// Columns are compared by name, since one that a migration adds comes last.
const SHAPE = {
  sqlite: `
    SELECT m.name, c.name AS part, json_array(c.type, c."notnull", c.dflt_value, c.pk) AS detail
      FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'
    UNION SELECT m.name, f."from", json_array(f."table", f."to", f.on_update, f.on_delete)
      FROM sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = 'table'
    UNION SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index' ORDER BY 1, 2, 3`,
  postgresql: `
    SELECT table_name::text AS name, column_name::text AS part,
        concat_ws(' ', data_type, datetime_precision, is_nullable, column_default, collation_name) AS detail
      FROM information_schema.columns WHERE table_schema = 'public'
    UNION SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid)
      FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype <> 'n'
    UNION SELECT tablename, indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' ORDER BY 1, 2, 3`,
};

const providerOf = (env) => (env.DATABASE_URL ? 'postgresql' : 'sqlite');

async function shapeAfter(env, scripts) {
  if (providerOf(env) === 'sqlite') return new Sqlite(':memory:').exec(scripts.join('\n')).prepare(SHAPE.sqlite).all();
  await administer(env.DATABASE_URL, scripts.join('\n'));
  return administer(env.DATABASE_URL, SHAPE.postgresql);
}

async function afterEditingHistory(env, sql) {
  const database = await openDatabase(readSettings(env));
  await database.sql.transact([{ sql, params: [] }]);
  await database.close();
  return openDatabase(readSettings(env));
}

describeOnBothDatabases('migrations', (fresh) => {
  it('build exactly what the schema describes (if not: npm run migration -- NAME)', async () => {
    const env = await fresh();
    const provider = providerOf(env);
    const migrated = await shapeAfter(
      env,
      readMigrations(provider).map(({ sql }) => sql),
    );
    expect(migrated).toContainEqual(expect.objectContaining({ name: 'Run', part: 'fence' }));
    expect(migrated).toEqual(await shapeAfter(await fresh(), [await diffSchemas(provider, undefined, readSchema())]));
  });

  it('can be generated step by step', async () => {
    const env = await fresh();
    const provider = providerOf(env);
    const first = readSchema();
    const second = first.replace('model File {', 'model File {\n  folder String @default("")');
    expect(await diffSchemas(provider, first, first)).toBe('');
    const steps = [await diffSchemas(provider, undefined, first), await diffSchemas(provider, first, second)];
    const atOnce = [await diffSchemas(provider, undefined, second)];
    expect(await shapeAfter(env, steps)).toEqual(await shapeAfter(await fresh(), atOnce));
  });

  it('are applied once when several starts race', async () => {
    const env = await fresh();
    const databases = await Promise.all([1, 2, 3].map(() => openDatabase(readSettings(env))));
    const history = await databases[0].sql.query(
      'SELECT "migration_name" AS "name" FROM "_prisma_migrations" ORDER BY 1',
      [],
    );
    await Promise.all(databases.map((database) => database.close()));
    expect(history).toEqual(readMigrations(providerOf(env)).map(({ name }) => ({ name })));
  });

  it('refuse a database that a newer release has migrated', async () => {
    const sql = `INSERT INTO "_prisma_migrations" ("id", "checksum", "migration_name") VALUES ('', '', '9999_future')`;
    await expect(afterEditingHistory(await fresh(), sql)).rejects.toMatchObject({ code: 'DATABASE_TOO_NEW' });
  });

  it('refuse a database that got another version of one of them', async () => {
    const sql = `UPDATE "_prisma_migrations" SET "checksum" = 'other'`;
    await expect(afterEditingHistory(await fresh(), sql)).rejects.toMatchObject({ code: 'MIGRATION_CHANGED' });
  });
});
