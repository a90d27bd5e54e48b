import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { beforeEach, describe, expect, it } from 'vitest';
import { describeWithBucket } from '@/tests/operations/seaweedfs';
import { serve } from '@/tests/support/loopback';
import { readSettings } from '../settings';
import { openFileStore } from '.';

let dataDir: string;
const open = (env = {}) => openFileStore(readSettings({ MILLRACE_DATA_DIR: dataDir, ...env }));
const onDisk = () =>
  readdirSync(dataDir, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
const NOT_FOUND = { code: 'NOT_FOUND' };

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'millrace-test-'));
  return () => rmSync(dataDir, { recursive: true });
});

function behavesAsAStore(settings) {
  let files;
  beforeEach(async () => {
    files = await open(settings());
  });

  it('gives back what was put, as bytes or as a stream, empty or large', async () => {
    const large = randomBytes(20_000_000);
    expect(await files.put('ws', 'a', Buffer.from('bytes'), 5)).toBe(5);
    expect(await files.put('ws', 'b', new Blob(['web ', 'stream']).stream())).toBe(10);
    expect(await files.put('ws', 'c', Readable.from([]))).toBe(0);
    expect(await files.put('ws', 'd', Readable.from(large))).toBe(large.length);
    expect(await text(await files.open('ws', 'a'))).toBe('bytes');
    expect([String(await files.read('ws', 'b')), String(await files.read('ws', 'c'))]).toEqual(['web stream', '']);
    expect((await buffer(await files.open('ws', 'd'))).equals(large)).toBe(true);
  });

  it('finds and removes no file of another workspace', async () => {
    await files.put('theirs', 'a', Buffer.from('secret'));
    for (const id of ['a', '../theirs/a', '']) {
      await expect(files.read('ours', id)).rejects.toMatchObject(NOT_FOUND);
      await expect(files.open('ours', id)).rejects.toMatchObject(NOT_FOUND);
      await files.remove('ours', id).catch(() => {});
    }
    expect(String(await files.read('theirs', 'a'))).toBe('secret');
  });

  it('removes a file, also twice', async () => {
    await files.put('ws', 'a', Buffer.from('bytes'));
    await files.remove('ws', 'a');
    await files.remove('ws', 'a');
    await expect(files.read('ws', 'a')).rejects.toMatchObject(NOT_FOUND);
    expect(onDisk()).toEqual([]);
  });

  it('keeps nothing of a stream that passes the limit or breaks', async () => {
    const endless = new Readable({ read: () => endless.push(Buffer.alloc(1000)) });
    async function* broken() {
      yield Buffer.from('half');
      throw new Error('hung up');
    }
    await expect(files.put('ws', 'a', endless, 4096)).rejects.toMatchObject({ code: 'FILE_TOO_LARGE' });
    await expect(files.put('ws', 'a', broken())).rejects.toThrow('hung up');
    await expect(files.read('ws', 'a')).rejects.toMatchObject(NOT_FOUND);
    expect(onDisk()).toEqual([]);
  });

  it('clears away what a killed process left, but not an upload under way', async () => {
    for (const name of ['old', 'recent']) writeFileSync(join(dataDir, 'files/.staging', name), '');
    utimesSync(join(dataDir, 'files/.staging/old'), 0, 0);
    await open(settings());
    expect(onDisk()).toEqual(['recent']);
  });
}

describe('a file store (disk)', () => behavesAsAStore(() => ({})));

describeWithBucket('a file store', (freshBucket) => {
  behavesAsAStore(freshBucket);

  it.each(['MILLRACE_S3_ACCESS_KEY_ID', 'MILLRACE_S3_SECRET_ACCESS_KEY'])(
    'names a wrong or absent %s',
    async (name) => {
      await expect(open({ ...freshBucket(), [name]: 'wrong' })).rejects.toThrow(`Check ${name}`);
      expect(() => open({ ...freshBucket(), [name]: '' })).toThrow('Set all of');
    },
  );
});

describe('a bucket in trouble', () => {
  const openAt = ({ url }) =>
    open({ MILLRACE_S3_URL: url, MILLRACE_S3_ACCESS_KEY_ID: 'id', MILLRACE_S3_SECRET_ACCESS_KEY: 'key' });
  const fail = (response, status, code) => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);

  it('is sent the whole file again after a fault that may pass, and is not taken for empty when it is gone', async () => {
    const bucket = await serve((_, response, count) => {
      if (count === 1) response.destroy();
      else fail(response, ...(count === 2 ? [503, 'SlowDown'] : [404, 'NoSuchBucket']));
    });
    await expect(openAt(bucket)).rejects.toThrow('Create the bucket');
    expect(bucket.calls.map(({ text }) => text.length)).toEqual([36, 36, 36]);
  });

  it('stops the start if it is some other server, or is down', async () => {
    const other = await serve((_, response) => response.end('<html>'));
    await expect(openAt(other)).rejects.toThrow('does not answer as a bucket does');
    await other.stop();
    await expect(openAt(other)).rejects.toMatchObject({ code: 'FILE_STORE_UNAVAILABLE', transient: true });
  });
});
