import type { Settings } from '../settings';
import { openDiskStore } from './disk-store';
import type { FileStore } from './store';

export { type FileStore, openDiskStore };

export async function openFileStore(settings: Pick<Settings, 'dataDir' | 'bucket'>): Promise<FileStore> {
  const { dataDir, bucket } = settings;
  return bucket ? (await import('./s3-store')).openS3Store(dataDir, bucket) : openDiskStore(settings);
}
