import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from './run.mjs';

/** npm writes this record last, so an interrupted install has none. */
const INSTALLED = join(ROOT, 'node_modules/.package-lock.json');

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

function matchesLockFile() {
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(join(ROOT, 'package-lock.json'))).every(
    ([path, wanted]) => path === '' || (installed[path] ? installed[path].version === wanted.version : wanted.optional),
  );
}

function sqliteLoads() {
  return spawnSync(process.execPath, ['-e', "require('better-sqlite3')(':memory:')"], { cwd: ROOT }).status === 0;
}

export async function install() {
  if (!existsSync(INSTALLED)) await run('npm', ['ci', '--include=dev']);
  else if (!matchesLockFile()) await run('npm', ['install', '--no-save', '--include=dev']);
  // The addon is compiled for one major version of Node, and not at all under --ignore-scripts.
  if (!sqliteLoads()) await run('npm', ['rebuild', 'better-sqlite3', '--ignore-scripts=false']);
}
