import { rmSync } from 'node:fs';
import { makePrivateFolder } from '@/lib/platform/disk';

/** Makes the folder, and removes it when the work ends or the process exits. */
export async function withScratch<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.once('exit', remove);
  try {
    await makePrivateFolder(folder);
    return await work();
  } finally {
    process.off('exit', remove);
    remove();
  }
}
