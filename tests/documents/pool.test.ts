import { expect, test } from 'vitest';
import { ParserPool } from '@/lib/documents/parser/pool';
import { Slots } from '@/lib/platform/slots';
import { pdf } from './files';

const MIB = 2 ** 20;
const reader = (workspaceId = 'w', signal = new AbortController().signal) => ({ workspaceId, signal });
const small = { name: 'a.txt', text: 'ab', by: 'characters', size: 1, overlap: 0 } as const;
/** Each chunk moves on by one character, so this takes minutes. */
const endless = { ...small, name: 'long.txt', text: 'x'.repeat(5_000_000), size: 20_000, overlap: 19_999 };

test('a file that takes too long is given up', async () => {
  const pool = new ParserPool({ seconds: 1, memoryBytes: 1024 * MIB });
  await expect(pool.run('split', endless, reader())).rejects.toThrow('"long.txt": it takes more than 1 s');
});

test('a file that fills buffers is stopped at the memory limit, and the next is read', async () => {
  const pool = new ParserPool({ seconds: 25, memoryBytes: 400 * MIB });
  const image = { entries: '/Width 15000/Height 15000/ColorSpace/DeviceRGB/BitsPerComponent 4', data: Buffer.alloc(9) };
  const bytes = pdf([{ image, content: '600 0 0 800 0 0 cm /I Do' }]);
  await expect(pool.run('readContents', { name: 'huge.pdf', bytes }, reader())).rejects.toThrow(
    '"huge.pdf": it needs more than 400 MiB',
  );
  expect(await pool.run('split', small, reader())).toEqual(['a', 'b']);
});

test("one workspace's slow files hold up no other, and end with their steps", async () => {
  const pool = new ParserPool({ seconds: 600, memoryBytes: 1024 * MIB });
  const step = new AbortController();
  const slow = Promise.allSettled(
    Array.from({ length: 6 }, () => pool.run('split', endless, reader('busy', step.signal))),
  );
  expect(await pool.run('split', small, reader())).toEqual(['a', 'b']);
  step.abort('cancelled');
  expect((await slow).map(({ reason }) => reason)).toEqual(Array(6).fill('cancelled'));
  expect(await pool.run('split', small, reader('busy'))).toEqual(['a', 'b']);
});

test('waiting workspaces take turns', async () => {
  const [slots, order] = [new Slots(1, 1), []];
  const jobs = [...'aaaabbc'].map((name) => slots.run(reader(name), async () => order.push(name)));
  await Promise.all(jobs);
  expect(order.join('')).toBe('aabcaba');
});
