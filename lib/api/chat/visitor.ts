import type { IncomingMessage } from 'node:http';
import type { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { hashToken } from '@/lib/platform/crypto';
import { verifyIdentity } from '@/lib/services/conversations/identity';
import type { Allowance } from '@/lib/services/tallies';
import { callerAddress } from '../caller-address';
import type { Dependencies } from '../route';
import type { Chat, sessionHeaders } from './gate';

/** Many people may share an address, yet without this a flood would only need new sessions. */
const VISITORS_PER_ADDRESS = 10;

export interface ChatRequest extends Dependencies {
  chat: Chat;
  headers: z.output<typeof sessionHeaders>;
  incoming: IncomingMessage;
}

export async function identityOf({ chat, headers }: ChatRequest) {
  const token = headers['x-visitor-identity'];
  if (token) return verifyIdentity(token, chat.secret);
  if (chat.config.signedOnly) throw new MillraceError('UNAUTHORIZED', 'Sign in to use this chat.');
  return undefined;
}

export function perAddress({ chat, incoming, platform }: ChatRequest, what: string): Allowance {
  const key = `${what}/${hashToken(callerAddress(incoming, platform.settings))}`;
  return { key, count: chat.config.messagesPerMinute * VISITORS_PER_ADDRESS, seconds: 60 };
}

/** Who is asking, and about which conversation. The identity is checked each time, so a kept token alone opens nothing. */
export async function visitorOf(request: ChatRequest) {
  const { chat, headers } = request;
  const identity = await identityOf(request);
  const { conversations } = chat.workspace;
  const token = headers.authorization?.replace(/^Bearer +/i, '') ?? '';
  const conversationId = await conversations.passes.verify(token, chat.id, identity?.subject ?? null);
  return {
    identity,
    conversationId,
    conversations,
    allowances(what: string): Allowance[] {
      const who = identity ? hashToken(identity.subject) : conversationId;
      const own = { key: `${what}/${who}`, count: chat.config.messagesPerMinute, seconds: 60 };
      return identity ? [own] : [own, perAddress(request, `${what} from`)];
    },
  };
}
