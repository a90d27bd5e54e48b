import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, it } from 'vitest';
import { type FileStore, openDiskStore } from './files';

let dataDir: string;
let files: FileStore;
const onDisk = () =>
  readdirSync(dataDir, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));

beforeEach(async () => {
  dataDir = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  files = await openDiskStore({ dataDir });
  return () => rmSync(dataDir, { recursive: true });
});

it('gives back what was put, as bytes or as a stream', async () => {
  expect(await files.put('ws', 'a', Buffer.from('bytes'), 5)).toBe(5);
  expect(await files.put('ws', 'b', new Blob(['web ', 'stream']).stream())).toBe(10);
  expect(await text(await files.open('ws', 'a'))).toBe('bytes');
  expect(String(await files.read('ws', 'b'))).toBe('web stream');
});

it('finds no file of another workspace', async () => {
  await files.put('theirs', 'a', Buffer.from('secret'));
  for (const id of ['a', '../theirs/a', '']) {
    await expect(files.read('ours', id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(files.open('ours', id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  }
});

it('stops an endless stream at the limit and keeps nothing', async () => {
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(1000)) });
  await expect(files.put('ws', 'a', endless, 4096)).rejects.toMatchObject({ code: 'FILE_TOO_LARGE' });
  expect(onDisk()).toEqual([]);
});

it('keeps nothing of a stream that breaks', async () => {
  async function* broken() {
    yield Buffer.from('half');
    throw new Error('hung up');
  }
  await expect(files.put('ws', 'a', broken())).rejects.toThrow('hung up');
  expect(onDisk()).toEqual([]);
});

it('clears away what a killed process left, but not an upload under way', async () => {
  for (const name of ['old', 'recent']) writeFileSync(join(dataDir, 'files/.staging', name), '');
  utimesSync(join(dataDir, 'files/.staging/old'), 0, 0);
  await openDiskStore({ dataDir });
  expect(onDisk()).toEqual(['recent']);
});
