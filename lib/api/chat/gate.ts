import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { hasCode, MillraceError } from '@/lib/errors';
import { type ChatSettings, webChat } from '@/lib/nodes/trigger/web-chat/definition';
import { isAmong } from '@/lib/nodes/trigger/web-chat/origins';
import type { OpenChannel } from '@/lib/services/channels';
import { allowReading } from '../cross-site';
import { channelRoute, type Dependencies, type Handler, type Route, type RouteSpec } from '../route';

export type Chat = OpenChannel<ChatSettings>;

export const identityHeaders = z.object({
  'x-visitor-identity': z.string().optional().describe("A JWT that is signed with the channel's secret."),
});
export const sessionHeaders = identityHeaders.extend({
  authorization: z.string().optional().describe('`Bearer`, and the token of the session.'),
});

/** A browser names the page's origin in every request that another site makes. */
function checkOrigin({ headers }: IncomingMessage, { config }: Chat, { platform }: Dependencies): void {
  const { origin, host } = headers;
  const own = [undefined, platform.settings.publicUrl, `http://${host}`, `https://${host}`];
  if (own.includes(origin) || isAmong(`${origin}`, config.allowedOrigins)) return;
  throw new MillraceError(
    'CROSS_SITE_REQUEST',
    `This chat is not offered on ${origin}. Its owner can add that to its allowed sites.`,
  );
}

/** Errors that are in the channel's log already, and fit to be shown. */
export const vetted = new WeakSet<object>();

/** A route below `/chat/{chat}`. A foreign site is refused before its body is read, and no inner error gets out. */
export function chatRoute<const Spec extends RouteSpec>(
  spec: Spec,
  handle: Handler<Spec, Dependencies & { chat: Chat }>,
): Route {
  return {
    spec: { ...spec, path: `/chat/{chat}${spec.path}`, root: true },
    access: 'public',
    async serve(context, dependencies) {
      const { incoming, outgoing } = context.env;
      allowReading(outgoing);
      const chat = await dependencies.runtime.admission.open(context.req.param('chat') ?? '', webChat);
      try {
        checkOrigin(incoming, chat, dependencies);
        if (!chat.enabled) throw new MillraceError('CHANNEL_OFF', 'This chat is switched off.');
        await channelRoute(spec, (request) => handle(Object.assign(request, { chat }))).serve(context, dependencies);
      } catch (error) {
        if (vetted.has(error as object) || hasCode(error, 'ALREADY_DECIDED')) throw error;
        throw await dependencies.runtime.admission.turnAway(chat, error);
      }
    },
  };
}
