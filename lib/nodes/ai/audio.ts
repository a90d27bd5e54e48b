import { type Format, formatOf } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';

export function audioFormat(content: Uint8Array): Format {
  const format = formatOf('audio', content);
  if (!format) throw new MillraceError('INVALID_AUDIO', 'The audio must be an MP3, WAV, FLAC, Ogg, M4A or WebM file.');
  return format;
}
