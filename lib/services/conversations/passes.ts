import { MillraceError, notFound } from '@/lib/errors';
import { type FileReference, fileReference } from '@/lib/graph/file-reference';
import { isSameToken, sign } from '@/lib/platform/crypto';
import { newId } from '@/lib/platform/ids';
import type { ChatFile } from './schema';

/** Sessions and file tickets are signed, not stored, so a visitor who writes nothing costs no row. */
export function createPasses(key: () => Promise<string>) {
  const signatureOf = async (...parts: unknown[]) => sign(await key(), JSON.stringify(parts));
  const isSigned = async (given: string, ...parts: unknown[]) => isSameToken(given, await signatureOf(...parts));

  return {
    /** A new conversation's token. It works on this channel only, and for this subject only. */
    async issue(channelId: string, subject: string | null): Promise<string> {
      const id = newId('conv');
      return `${id}.${await signatureOf('chat session', channelId, subject, id)}`;
    },

    /** Gives the conversation's id. */
    async verify(token: string, channelId: string, subject: string | null): Promise<string> {
      const [id = '', signature = ''] = token.split('.');
      if (await isSigned(signature, 'chat session', channelId, subject, id)) return id;
      const details = { field: 'authorization' };
      throw new MillraceError('UNAUTHORIZED', 'That conversation has ended. Start a new one.', { details });
    },

    withTicket: async (conversationId: string, file: FileReference): Promise<ChatFile> => ({
      ...fileReference.parse(file),
      ticket: await signatureOf('chat file', conversationId, file.id),
    }),

    async checkTicket(conversationId: string, { id, ticket }: Pick<ChatFile, 'id' | 'ticket'>): Promise<void> {
      if (!(await isSigned(ticket, 'chat file', conversationId, id))) throw notFound('file');
    },
  };
}
