import { z } from 'zod';
import { MillraceError, UnansweredError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { type Caller, callService, signedService, under } from '../service';

export interface SlackPlace {
  credential: string;
  channel: string;
  baseUrl: string;
  thread?: string | undefined;
}

const ADVICE: Record<string, string> = {
  channel_not_found: 'Check the channel. Reading needs its id, and a private one needs the bot in it.',
  not_in_channel: 'Invite the bot to the channel.',
  invalid_auth: 'Check the bot token.',
  missing_scope: 'Give the app the scope, and install it again.',
};
/** Of these, Slack's reference says that a part of the operation may have succeeded. */
const IN_DOUBT = ['fatal_error', 'internal_error'];
const TRANSIENT = ['ratelimited', 'rate_limited', 'service_unavailable', 'request_timeout'];

const refused = z.object({ ok: z.literal(false), error: z.string() });

/** Slack says no with a 200. */
async function call<Shape extends z.ZodRawShape>(
  caller: Caller,
  place: SlackPlace,
  method: string,
  shape: Shape,
  body?: object,
) {
  const answer = await callService(signedService('Slack', place.credential, caller), {
    url: under(place.baseUrl, `/${method}`),
    body,
    writes: !!body,
    answer: z.union([refused, z.object(shape)]),
  });
  const error = refused.safeParse(answer).data?.error;
  if (error === undefined) return answer as z.output<z.ZodObject<Shape>>;
  const message = `Slack said ${error}. ${ADVICE[error] ?? ''}`.trim();
  if (IN_DOUBT.includes(error)) throw new UnansweredError('SLACK_ERROR', message);
  throw new MillraceError('SLACK_ERROR', message, { transient: TRANSIENT.includes(error) });
}

export async function postMessage(caller: Caller, place: SlackPlace, text: string) {
  if (text.length > LIMITS.slackCharacters) {
    const message = `The message has ${text.length} characters, and Slack would cut it to ${LIMITS.slackCharacters}.`;
    throw new MillraceError('INVALID_PARAMETER', message);
  }
  // Slack would fetch each link in the text, and a model can be talked into putting data in one.
  const body = { channel: place.channel, thread_ts: place.thread, text, unfurl_links: false, unfurl_media: false };
  return call(caller, place, 'chat.postMessage', { channel: z.string(), ts: z.string() }, body);
}

const UNESCAPED: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };
const message = z.object({
  ts: z.string(),
  user: z.string().optional(),
  text: z
    .string()
    .default('')
    .overwrite((text) => text.replace(/&(amp|lt|gt);/g, (entity) => UNESCAPED[entity] ?? entity)),
});

/** A channel's newest first, or a thread's oldest first. Slack may give fewer than were asked for. */
export async function readMessages(caller: Caller, place: SlackPlace, limit: number) {
  const { channel, thread } = place;
  const query = new URLSearchParams({ channel, limit: String(limit), ...(thread && { ts: thread }) });
  const shape = { messages: z.array(message), has_more: z.boolean().default(false) };
  const { messages, has_more } = await call(
    caller,
    place,
    `conversations.${thread ? 'replies' : 'history'}?${query}`,
    shape,
  );
  return { channel, messages, hasMore: has_more };
}
