import type { ServerResponse } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { isLarge, MemoryShare } from '@/lib/platform/memory-share';

const held = new MemoryShare(LIMITS.heldRequestBytes);

/** A body stays in memory until its request is answered, which for a caller who waits can take minutes. */
export function holdBody(workspaceId: string, { length: bytes }: Buffer, outgoing: ServerResponse): void {
  const body = { workspaceId, bytes };
  if (!isLarge(body) || outgoing.closed) return;
  if (!held.admits(body)) {
    const message = `Too many large requests await their answers: a workspace may have ${formatBytes(LIMITS.heldRequestBytes)} of them, or less on a busy server. Try again when some have been answered.`;
    throw new MillraceError('TOO_MANY_REQUESTS', message, { transient: true });
  }
  held.add(body);
  outgoing.once('close', () => held.delete(body));
}
