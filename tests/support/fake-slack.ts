import type { ServerResponse } from 'node:http';
import { sendJson, serve } from './loopback';

const SLACK_TOKEN = 'xoxb-test-token-0123456789';

/** Slack's Web API for one channel, `C1` or `#support`. It refuses with a 200, as Slack does. */
export async function fakeSlack() {
  const messages: { ts: string; thread_ts?: string }[] = [];
  /** Each takes the place of the next answer. */
  const faults: ((response: ServerResponse) => unknown)[] = [];
  const server = await serve(({ url, headers, text }, response) => {
    const no = (error: string) => sendJson(response, { ok: false, error });
    if (faults.length > 0) return faults.shift()?.(response);
    const { pathname, searchParams } = new URL(url, 'http://slack');
    const isJson = headers['content-type']?.startsWith('application/json');
    const args = isJson ? JSON.parse(text) : Object.fromEntries(searchParams);
    if (headers.authorization !== `Bearer ${SLACK_TOKEN}`) return no('invalid_auth');
    if (pathname === '/chat.postMessage') {
      if (!['C1', '#support'].includes(args.channel)) return no('channel_not_found');
      if (!args.text) return no('no_text');
      const message = { ...args, type: 'message', user: 'U1', ts: `1700000000.00000${messages.length}` };
      messages.push(message);
      return sendJson(response, { ok: true, channel: 'C1', ts: message.ts, message });
    }
    if (!['/conversations.history', '/conversations.replies'].includes(pathname)) return no('unknown_method');
    if (args.channel !== 'C1') return no('channel_not_found');
    const found = args.ts
      ? messages.filter(({ ts, thread_ts }) => ts === args.ts || thread_ts === args.ts)
      : messages.filter(({ thread_ts }) => !thread_ts).reverse();
    sendJson(response, { ok: true, messages: found.slice(0, args.limit), has_more: found.length > args.limit });
  });
  return { ...server, messages, faults, credential: { type: 'bearer', value: SLACK_TOKEN, hosts: [server.url] } };
}
