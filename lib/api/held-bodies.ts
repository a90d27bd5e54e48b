import type { ServerResponse } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isLarge, MemoryShare } from '@/lib/platform/memory-share';

const RETRY_MS = 5000;
const held = new MemoryShare(LIMITS.heldRequestBytes);

/** A body stays in memory until its request is answered, which for a caller who waits can take minutes. */
export function holdBody(workspaceId: string, { length: bytes }: Buffer, outgoing: ServerResponse): void {
  const body = { workspaceId, bytes };
  const { socket } = outgoing.req;
  if (!isLarge(body) || socket.destroyed) return;
  if (!held.admits(body)) {
    const message = `Too many large requests await their answers: a workspace may have ${formatBytes(LIMITS.heldRequestBytes)} of them, or less on a busy server. Try again when some have been answered.`;
    throw new MillraceError('TOO_MANY_REQUESTS', message, { transient: true, retryAfterMs: RETRY_MS });
  }
  held.add(body);
  function release(): void {
    held.delete(body);
    socket.off('close', release);
  }
  outgoing.once('close', release);
  // An answer that waits behind another on its connection hears nothing when that ends.
  socket.once('close', release);
}
