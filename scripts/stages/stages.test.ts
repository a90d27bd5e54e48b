import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, it } from 'vitest';
import { fingerprint } from './fingerprint.mjs';
import { withLock } from './lock.mjs';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  return () => rmSync(folder, { recursive: true });
});

it('lets one build run at a time', async () => {
  const events = [];
  const build = async () => {
    events.push('start');
    await sleep(20);
    events.push('end');
  };
  await Promise.all([1, 2, 3].map(() => withLock(folder, build)));
  expect(events).toEqual(['start', 'end', 'start', 'end', 'start', 'end']);
});

it('waits for another process’s build, and goes on when that process is killed', async () => {
  const code = `import { withLock } from ${JSON.stringify(new URL('lock.mjs', import.meta.url))};
    await withLock(process.argv[1], () => new Promise(() => console.log('building')));`;
  const other = spawn(process.execPath, ['--input-type=module', '--eval', code, folder]);
  await once(other.stdout, 'data');
  const sawKill = withLock(folder, () => other.killed);
  await sleep(100);
  other.kill('SIGKILL');
  expect(await sawKill).toBe(true);
});

it('notices a source file that is added, edited or removed, and not a test', () => {
  mkdirSync(join(folder, 'lib/deep'), { recursive: true });
  const current = () => fingerprint(folder, ['lib', 'absent']);
  const empty = current();
  writeFileSync(join(folder, 'lib/deep/a.test.ts'), '');
  expect(current()).toBe(empty);

  writeFileSync(join(folder, 'lib/deep/a.ts'), '1');
  const added = current();
  writeFileSync(join(folder, 'lib/deep/a.ts'), '12');
  expect(new Set([empty, added, current()]).size).toBe(3);
  rmSync(join(folder, 'lib/deep/a.ts'));
  expect(current()).toBe(empty);
});
