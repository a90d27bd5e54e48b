import { createHmac, timingSafeEqual } from 'node:crypto';
import { MillraceError, notFound } from '@/lib/errors';
import { type FileReference, fileReference } from '@/lib/graph/file-reference';
import { newId } from '@/lib/platform/ids';
import type { ChatFile } from './schema';

/** Sessions and file tickets are signed, not stored, so a visitor who writes nothing costs no row. */
export function createPasses(key: string) {
  const sign = (...parts: unknown[]) => createHmac('sha256', key).update(JSON.stringify(parts)).digest('base64url');
  function isSigned(signature: string, ...parts: unknown[]): boolean {
    const [given, right] = [Buffer.from(signature), Buffer.from(sign(...parts))];
    return given.length === right.length && timingSafeEqual(given, right);
  }

  return {
    /** A new conversation's token. It works on this channel only, and for this subject only. */
    issue(channelId: string, subject: string | null): string {
      const id = newId('conv');
      return `${id}.${sign('chat session', channelId, subject, id)}`;
    },

    /** Gives the conversation's id. */
    verify(token: string, channelId: string, subject: string | null): string {
      const [id = '', signature = ''] = token.split('.');
      if (isSigned(signature, 'chat session', channelId, subject, id)) return id;
      const details = { field: 'authorization' };
      throw new MillraceError('UNAUTHORIZED', 'That conversation has ended. Start a new one.', { details });
    },

    withTicket: (conversationId: string, file: FileReference): ChatFile => ({
      ...fileReference.parse(file),
      ticket: sign('chat file', conversationId, file.id),
    }),

    checkTicket(conversationId: string, { id, ticket }: Pick<ChatFile, 'id' | 'ticket'>): void {
      if (!isSigned(ticket, 'chat file', conversationId, id)) throw notFound('file');
    },
  };
}
