import { isObject } from '@/lib/json';
import { api, apiUrl } from './client';

export interface FileReference {
  id: string;
  name: string;
  mediaType: string;
  bytes: number;
}

export function isFileReference(value: unknown): value is FileReference {
  return (
    isObject(value) &&
    typeof value.id === 'string' &&
    typeof value.name === 'string' &&
    typeof value.mediaType === 'string' &&
    typeof value.bytes === 'number'
  );
}

export const fileUrl = (id: string) => apiUrl(`/files/${encodeURIComponent(id)}`);

export function uploadFile(file: File): Promise<FileReference> {
  const form = new FormData();
  form.set('file', file);
  return api.post('/files', form);
}
