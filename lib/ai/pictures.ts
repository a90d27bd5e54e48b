// A provider copies a picture into one JSON text several times over, which for megabytes holds the thread. So it is
// given a short stand-in, and the picture is encoded in that place while the request is being sent.
import { randomBytes } from 'node:crypto';
import { setImmediate as nextRound } from 'node:timers/promises';
import type { PiecedBody } from '@/lib/platform/outbound';
import type { ChatRequest, Message } from './types';

/** A multiple of three, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 3 * 128 * 1024;

/** By the call's signal, which is all that an SDK hands on to its `fetch`. */
const standIns = new WeakMap<AbortSignal, Map<string, Buffer>>();

const hasPicture = ({ content }: Message) => content.some(({ type }) => type === 'file');

/** The request with a text in place of each picture's bytes. */
export function replacePictures(request: ChatRequest, replace: (picture: Buffer) => string): ChatRequest {
  if (!request.messages.some(hasPicture)) return request;
  const messages = request.messages.map((message): Message => {
    if (message.role !== 'user') return message;
    const content = message.content.map((part) =>
      part.type === 'file' && typeof part.data.data !== 'string'
        ? { ...part, data: { ...part.data, data: replace(part.data.data) } }
        : part,
    );
    return { ...message, content };
  });
  return { ...request, messages };
}

export function withStandIns(request: ChatRequest, signal: AbortSignal): ChatRequest {
  return replacePictures(request, (picture) => {
    // Random, so that no prompt can hold it.
    const standIn = randomBytes(16).toString('hex');
    standIns.set(signal, (standIns.get(signal) ?? new Map()).set(standIn, picture));
    return standIn;
  });
}

export function* piecesOf(picture: Buffer): Generator<Buffer> {
  for (let at = 0; at < picture.length; at += PIECE_BYTES) yield picture.subarray(at, at + PIECE_BYTES);
}

/** The body to send for this JSON, with each picture where its stand-in is. */
export function withPictures(json: string, signal: AbortSignal): string | PiecedBody {
  const pictures = standIns.get(signal);
  if (!pictures) return json;
  const parts = json.split(new RegExp(`(${[...pictures.keys()].join('|')})`)).map((text) => pictures.get(text) ?? text);
  const lengthOf = (part: string | Buffer) =>
    typeof part === 'string' ? Buffer.byteLength(part) : 4 * Math.ceil(part.length / 3);
  return {
    bytes: parts.reduce((sum, part) => sum + lengthOf(part), 0),
    async *pieces() {
      for (const part of parts) {
        if (typeof part === 'string') yield part;
        else
          for (const piece of piecesOf(part)) {
            yield piece.toString('base64');
            // A socket that keeps up would never make this wait.
            await nextRound();
          }
      }
    },
  };
}
