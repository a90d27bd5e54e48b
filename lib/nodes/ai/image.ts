import type { ImagePart } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isTransientStatus, readBody } from '@/lib/platform/outbound';
import type { Step } from '../runner';

const DOWNLOAD_TIMEOUT_MS = 60_000;

/** The formats that vision models read, by their first bytes in hex. Declared types are too often wrong. */
const SIGNATURES = Object.entries({
  'image/png': /^89504e47/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^47494638/,
  'image/webp': /^52494646.{8}57454250/,
});

// Not every provider fetches URLs, and one on the operator's network would do so from behind the guard.
async function download(url: string, { outbound, signal }: Step): Promise<Buffer> {
  const { status, body, url: source } = await outbound.request({ url, signal, timeoutMs: DOWNLOAD_TIMEOUT_MS });
  const content = await readBody(body);
  if (status < 300) return content;
  const message = `${source.host} answered ${status} when asked for the image.`;
  throw new MillraceError('HTTP_ERROR', message, { transient: isTransientStatus(status) });
}

async function contentOf(source: string, step: Step): Promise<Buffer> {
  if (/^https?:/i.test(source)) return download(source, step);
  if (/^data:/i.test(source)) return Buffer.from(source.slice(source.indexOf(',') + 1), 'base64');
  return Buffer.from((await step.files.read(source)).content);
}

/** From a URL, a data URL, a file or a file's id. */
export async function loadImage(image: string | { id: string }, step: Step): Promise<ImagePart> {
  const content = await contentOf(typeof image === 'string' ? image.trim() : image.id, step);
  if (content.length > LIMITS.imageBytes) {
    throw new MillraceError(
      'INVALID_IMAGE',
      `The image is larger than ${formatBytes(LIMITS.imageBytes)}. Scale it down.`,
    );
  }
  const [mediaType] = SIGNATURES.find(([, start]) => start.test(content.toString('hex', 0, 12))) ?? [];
  if (!mediaType) throw new MillraceError('INVALID_IMAGE', 'The image must be a PNG, JPEG, GIF or WebP picture.');
  return { type: 'file', mediaType, data: { type: 'data', data: content.toString('base64') } };
}
