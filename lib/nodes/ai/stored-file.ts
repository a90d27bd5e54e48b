import type { Format } from '@/lib/ai';
import type { Step } from '../runner';
import type { FileSource } from './fields';

export function readStored(source: FileSource, { files }: Step) {
  return files.read(typeof source === 'string' ? source.trim() : source.id);
}

/** The file, if its content is of the right kind. One that was stored under another type is copied, so that it plays. */
export async function readAs(source: FileSource, step: Step, formatOf: (content: Uint8Array) => Format) {
  const { content, ...file } = await readStored(source, step);
  const { mediaType } = formatOf(content);
  return file.mediaType === mediaType ? file : step.files.save(file.name, mediaType, content);
}
