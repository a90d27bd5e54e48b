// What visitors, other servers and a signed-in person do to the server during the soak.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { line, node, withModel } from '@/tests/support/flows';
import { type Activities, type Api, modelAt } from './runs';

const ACCOUNT = { name: 'Soak', email: 'soak@example.com', password: 'a long enough password' };
const PAGES = ['/workflows', '/runs', '/approvals', '/usage', '/knowledge', '/settings'];

/** A model that takes half a second over its words, so that a client can leave among them. */
export async function serveTrickle(): Promise<string> {
  const server = createServer(async (incoming, outgoing) => {
    const send = (choice: object, usage?: object) =>
      outgoing.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], usage })}\n\n`);
    incoming.resume();
    outgoing.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const word of ['First', ' second', ' third', ' fourth', ' last']) {
      send({ delta: { content: word } });
      await sleep(100);
    }
    send({ delta: {}, finish_reason: 'stop' }, { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 });
    outgoing.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Hangs up once the stream has said this. */
async function hear({ body }: Response, wanted: string): Promise<void> {
  let heard = '';
  for await (const bytes of body as unknown as AsyncIterable<Uint8Array>) {
    heard += Buffer.from(bytes);
    if (heard.includes(wanted)) return;
  }
  assert.fail(`A stream ended without "${wanted}": ${heard.slice(-300)}`);
}

export async function channels(api: Api, origin: string, trickleHost: string): Promise<Activities> {
  async function open(trigger: WorkflowNode, file: WorkflowFile) {
    const id = await api.publish({ ...file, nodes: [trigger, ...file.nodes.slice(1)] });
    return (await api.ok('GET', `/workflows/${id}/channels`)).items[0];
  }
  const replying = withModel(node('reply', 'ai-prompt', { prompt: '{{ begin.message }}' }), modelAt(trickleHost));
  const streaming = await api.publish(replying);
  const chat = `${origin}/chat/${(await open(node('begin', 'web-chat'), replying)).publicId}`;
  const responding = line([node('a', 'respond', { body: { v: '{{ begin.body.n }}' } })]);
  const hook = await open(node('begin', 'webhook', { proof: 'secret' }), responding);
  const { secret } = await api.ok('GET', `/channels/${hook.id}/secret`);
  const firstOrLast = (n: number) => (n % 2 ? 'First' : 'last');

  return {
    webhooks: [
      3,
      async (n) => {
        const headers = { authorization: `Bearer ${secret}`, 'content-type': 'application/json' };
        const answer = await fetch(`${origin}/hooks/${hook.publicId}`, { method: 'POST', headers, body: `{"n":${n}}` });
        assert.deepEqual(await answer.json(), { v: n });
      },
    ],
    'streamed runs, half left early': [
      1,
      async (n) => {
        const run = await api.ok('POST', `/workflows/${streaming}/runs`, { input: { message: 'Hi' }, stream: true });
        await hear(await api.send('GET', `/runs/${run.id}/events`), firstOrLast(n));
      },
    ],
    'chats, half left early': [
      1,
      async (n) => {
        const headers: Record<string, string> = { 'x-forwarded-for': `10.${n >> 16}.${(n >> 8) & 255}.${n & 255}` };
        const { token } = await (await fetch(`${chat}/sessions`, { method: 'POST', headers })).json();
        headers.authorization = `Bearer ${token}`;
        const events = await fetch(`${chat}/events`, { headers });
        const body = JSON.stringify({ key: '1', text: 'Hello' });
        const sent = await fetch(`${chat}/messages`, { method: 'POST', headers, body });
        assert.ok(sent.ok, await sent.text());
        await hear(events, firstOrLast(n));
      },
    ],
  };
}

/** Makes the first account with the link that the server printed, and signs in as a browser does. */
export async function pages(api: Api, origin: string, printed: string): Promise<Activities> {
  const cookieOf = ({ headers }: Response) =>
    headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  await api.ok('POST', '/setup', { ...ACCOUNT, token: /#token=(\S+)/.exec(printed)?.[1] });
  const form = await fetch(`${origin}/api/auth/csrf`);
  const signedIn = await fetch(`${origin}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookieOf(form) },
    body: new URLSearchParams({ ...ACCOUNT, ...(await form.json()) }),
    redirect: 'manual',
  });
  const asPerson = { headers: { cookie: cookieOf(signedIn) }, redirect: 'manual' } as const;
  return {
    pages: [
      0.5,
      async (n) => {
        const page = await fetch(origin + PAGES[n % PAGES.length], asPerson);
        assert.equal(page.status, 200);
        assert.match(await page.text(), /<\/html>/);
      },
    ],
  };
}
