import type { Format } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import type { Step } from '../runner';
import type { FileSource } from './fields';

export async function readStored(source: FileSource, { files }: Step) {
  const id = typeof source === 'string' ? source.trim() : source.id;
  if (id.startsWith('file_')) return files.read(id);
  const message = 'This is neither a file nor the id of one. To take one from the input, write {{ $json.NAME }}.';
  throw new MillraceError('NOT_FOUND', message);
}

/** The file, if its content is of the right kind. One that was stored under another type is copied, so that it plays. */
export async function readAs(source: FileSource, step: Step, formatOf: (content: Uint8Array) => Format) {
  const { content, ...file } = await readStored(source, step);
  const { mediaType } = formatOf(content);
  return file.mediaType === mediaType ? file : step.files.save(file.name, mediaType, content);
}
