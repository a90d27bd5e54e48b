import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { checkLimits, isObject } from '@/lib/json';
import { checkShape, parseStepwise } from '@/lib/json-stepwise';
import { formatBytes, LIMITS } from '@/lib/limits';
import { turns } from '@/lib/platform/turns';
import type { Stepwise } from '@/lib/stepwise';
import { holdBody } from './held-bodies';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const bodyTooLarge = (maxBytes: number) =>
  new MillraceError('BODY_TOO_LARGE', `The request body is larger than the limit of ${formatBytes(maxBytes)}.`);

export const bodyCutShort = () => new MillraceError('INVALID_REQUEST', 'The connection closed before the body ended.');

export function readBytes(incoming: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers['content-length']) > maxBytes) throw bodyTooLarge(maxBytes);
    if (incoming.destroyed) throw bodyCutShort();
    const chunks: Buffer[] = [];
    let bytes = 0;
    incoming.on('data', function collect(chunk: Buffer) {
      bytes += chunk.length;
      chunks.push(chunk);
      if (bytes <= maxBytes) return;
      incoming.off('data', collect);
      chunks.length = 0;
      reject(bodyTooLarge(maxBytes));
    });
    incoming.on('end', () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    incoming.on('error', () => reject(bodyCutShort()));
  });
}

/** Reads a body that counts towards its workspace's memory until the request is answered. */
export async function readHeld({ incoming, outgoing }: HttpBindings, maxBytes: number, workspaceId: string) {
  const bytes = await readBytes(incoming, maxBytes);
  holdBody(workspaceId, bytes, outgoing);
  return bytes;
}

function* parse(bytes: Buffer): Stepwise<unknown> {
  try {
    const text = utf8.decode(bytes);
    yield* checkShape(text, 'The request body', LIMITS.valueDepth);
    return yield* parseStepwise(text);
  } catch (error) {
    if (error instanceof MillraceError) throw error;
    // The parser may quote the body, which may hold a secret.
    const reason = (error as Error).message.replace(/, (\.\.\.)?".*/s, '');
    throw new MillraceError('INVALID_JSON', `The request body is not JSON in UTF-8: ${reason}.`);
  }
}

function invalid(field: string | undefined, message: string): MillraceError {
  return new MillraceError('INVALID_REQUEST', `${field ?? 'The request body'}: ${message}`, { details: { field } });
}

/** The body is JSON whatever its Content-Type says, and an absent one counts as `{}`. */
export async function readJson(exchange: HttpBindings, maxBytes: number, workspaceId: string): Promise<unknown> {
  const bytes = await readHeld(exchange, maxBytes, workspaceId);
  return bytes.length === 0 ? {} : parseJson(bytes, workspaceId);
}

/** A large body is read in the workspace's turns. */
export async function parseJson(bytes: Buffer, workspaceId: string): Promise<unknown> {
  return turns.finish({ workspaceId }, checked(bytes));
}

function* checked(bytes: Buffer): Stepwise<unknown> {
  const body = yield* parse(bytes);
  if (checkLimits(body).exact) return body;
  // JSON.parse reads 1e999 as Infinity, which would be stored as null.
  const field = isObject(body) ? Object.keys(body).find((name) => !checkLimits(body[name]).exact) : undefined;
  throw invalid(field, 'A number is too large to hold. Send it as text.');
}

/** Fails with the first fault, and its path as `field`. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const unknownKey = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const field = z.core.toDotPath([...issue.path, ...unknownKey]) || undefined;
  const message = unknownKey.length > 0 ? 'There is no such field. Remove it, or check its spelling' : issue.message;
  throw invalid(field, message.endsWith('.') ? message : `${message}.`);
}
