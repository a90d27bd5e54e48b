import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, describe } from 'vitest';
import { describeWithProgram } from './programs';

/** Gives the environment of a new, empty installation. It is removed when its `describe` block ends. */
export type Fresh = () => Promise<Record<string, string>>;

export async function administer(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

function installations(serverUrl?: string): Fresh {
  const removals: (() => unknown)[] = [];
  afterAll(async () => {
    // Side by side, the drops share their checkpoints.
    while (removals.length > 0) await Promise.all(removals.splice(0, 16).map((remove) => remove()));
  }, 120_000);

  return async () => {
    const folder = mkdtempSync(join(tmpdir(), 'millrace-test-'));
    removals.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
    // The empty URL outweighs one in the developer's shell when this is spread over process.env.
    const env = { MILLRACE_DATA_DIR: join(folder, 'data'), MILLRACE_LOG_LEVEL: 'error', DATABASE_URL: '' };
    if (!serverUrl) return env;

    const name = `millrace_test_${randomBytes(8).toString('hex')}`;
    await administer(serverUrl, `CREATE DATABASE ${name}`);
    removals.push(() => administer(serverUrl, `DROP DATABASE ${name} WITH (FORCE)`));
    return { ...env, DATABASE_URL: Object.assign(new URL(serverUrl), { pathname: name }).href };
  };
}

export function describeOnSqlite(name: string, define: (fresh: Fresh) => void) {
  describe(`${name} (SQLite)`, () => define(installations()));
}

export function describeOnPostgresql(name: string, define: (fresh: Fresh) => void) {
  describeWithProgram('postgresql', `${name} (PostgreSQL)`, (url) => define(installations(url)));
}

export function describeOnBothDatabases(name: string, define: (fresh: Fresh) => void) {
  describeOnSqlite(name, define);
  describeOnPostgresql(name, define);
}
