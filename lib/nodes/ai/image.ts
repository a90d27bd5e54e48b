import { type Format, formatOf, type ImagePart } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isTransientStatus, readBody } from '@/lib/platform/outbound';
import type { Step } from '../runner';
import type { FileSource } from './fields';
import { readStored } from './stored-file';

const DOWNLOAD_TIMEOUT_MS = 60_000;

// Not every provider fetches URLs, and one on the operator's network would do so from behind the guard.
async function download(url: string, { outbound, signal }: Step): Promise<Buffer> {
  const { status, body, url: source } = await outbound.request({ url, signal, timeoutMs: DOWNLOAD_TIMEOUT_MS });
  const content = await readBody(body);
  if (status < 300) return content;
  const message = `${source.host} answered ${status} when asked for the image.`;
  throw new MillraceError('HTTP_ERROR', message, { transient: isTransientStatus(status) });
}

/** From a URL, a data URL, a file or a file's id. */
export async function imageContent(image: FileSource, step: Step): Promise<Buffer> {
  const source = typeof image === 'string' ? image.trim() : '';
  if (/^https?:/i.test(source)) return download(source, step);
  if (/^data:/i.test(source)) return Buffer.from(source.slice(source.indexOf(',') + 1), 'base64');
  const { content } = await readStored(image, step);
  return Buffer.from(content.buffer, content.byteOffset, content.length);
}

export function imageFormat(content: Uint8Array): Format {
  const format = formatOf('image', content);
  if (!format) throw new MillraceError('INVALID_IMAGE', 'The image must be a PNG, JPEG, GIF or WebP picture.');
  return format;
}

/** A picture as a model is shown it. */
export async function loadImage(image: FileSource, step: Step): Promise<ImagePart> {
  const content = await imageContent(image, step);
  if (content.length > LIMITS.imageBytes) {
    const message = `The image is larger than ${formatBytes(LIMITS.imageBytes)}. Scale it down.`;
    throw new MillraceError('INVALID_IMAGE', message);
  }
  const { mediaType } = imageFormat(content);
  return { type: 'file', mediaType, data: { type: 'data', data: content } };
}
