import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { readSettings } from '.';

it('listens on loopback and uses SQLite when nothing is set, or is set to nothing', () => {
  const defaults = {
    port: 3000,
    host: '127.0.0.1',
    dataDir: resolve('data'),
    allowHosts: [],
    proxies: 0,
    logLevel: 'info',
    indexMemoryBytes: 2 ** 31,
    mcpCommands: [],
    traces: false,
  };
  expect(readSettings({})).toEqual(defaults);
  expect(readSettings({ PORT: '', DATABASE_URL: '', MILLRACE_ALLOW_HOSTS: '' })).toEqual(defaults);
});

it('spells allowed hosts as URLs do', () => {
  expect(readSettings({ MILLRACE_ALLOW_HOSTS: 'Wiki.Test, 127.0.0.1:80,[0::1]:8080,::1,' }).allowHosts).toEqual([
    { host: 'wiki.test' },
    { host: '127.0.0.1', port: 80 },
    { host: '::1', port: 8080 },
    { host: '::1' },
  ]);
});

it.each([
  ['PORT', '80a'],
  ['PORT', '65536'],
  ['MILLRACE_ALLOW_HOSTS', 'http://wiki.test'],
  ['MILLRACE_ALLOW_HOSTS', '*.test'],
  ['MILLRACE_ALLOW_HOSTS', 'wiki.test:99999'],
  ['MILLRACE_PUBLIC_URL', 'flows.test'],
  ['MILLRACE_PUBLIC_URL', 'https://flows.test/path'],
  ['MILLRACE_LOG_LEVEL', 'loud'],
])('refuses %s=%s by name', (name, value) => {
  expect(() => readSettings({ [name]: value })).toThrow(new RegExp(`^${name} `));
});

it('names every bad setting at once, and repeats no secret', () => {
  expect(() => readSettings({ DATABASE_URL: 'mysql://me:hunter2@db', MILLRACE_VAULT_KEY: 'hunter2' })).toThrow(
    /^DATABASE_URL must start with postgresql:\/\/, or be unset to use SQLite. MILLRACE_VAULT_KEY must have at least 32 characters.$/,
  );
});
