import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { appendFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '@/lib/errors';

const SIZE_MB = 512;
const BALLAST = Buffer.alloc(8 * 1024 * 1024);

/** A small file system in memory, which only this process and its children see. Filling it gives a real ENOSPC. */
export function mountDisk(folder: string) {
  const path = join(folder, 'disk');
  const ballast = join(path, 'ballast');
  mkdirSync(path);
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${SIZE_MB}m`, 'tmpfs', path]);
  return {
    path,
    async fill(): Promise<void> {
      try {
        for (;;) await appendFile(ballast, BALLAST);
      } catch (error) {
        if (!hasCode(error, 'ENOSPC')) throw error;
      }
    },
    clear: () => rm(ballast),
    unmount: () => execFileSync('umount', ['--lazy', path]),
  };
}

export type Disk = ReturnType<typeof mountDisk>;
