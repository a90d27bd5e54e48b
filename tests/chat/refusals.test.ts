import { sign } from 'hono/jwt';
import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/limits';
import { refusal, useApp } from '../api/suite';
import { describeOnBothDatabases } from '../support/database';
import { fakeCompletions } from '../support/fake-completions';
import { node } from '../support/flows';
import { chatFlow, openChat } from './visitor';

const echo = (config) => chatFlow(config, [node('say', 'message', { text: 'Got {{ begin }}' })]);
const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;

describeOnBothDatabases('a web chat', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1', MILLRACE_PROXIES: '1' }));

  test('serves its allowed sites, and tells any other why not, in an answer that the site can read', async () => {
    const chat = await openChat(
      suite.api,
      echo({ allowedOrigins: ['https://Shop.example:443/', 'https://*.help.example'] }),
    );
    const statusFrom = async (origin) => (await chat.as({ origin }).request('GET', '/look')).status;
    for (const origin of ['https://shop.example', 'https://eu.help.example', suite.app.server.url])
      expect(await statusFrom(origin)).toBe(200);
    for (const origin of [
      'http://shop.example',
      'https://shop.example:8443',
      'https://shop.example.other.example',
      'https://nothelp.example',
      'null',
    ])
      expect(await statusFrom(origin)).toBe(403);

    const { headers } = await chat.visit();
    const answer = await chat
      .as({ ...headers, origin: 'https://other.example' })
      .send('POST', '/messages', { key: 'a', text: 'Hi' });
    expect(answer.headers.get('access-control-allow-origin')).toBe('*');
    expect((await answer.json()).error.message).toMatch(/^This chat is not offered on https:\/\/other\.example\./);
    expect(await chat.runs()).toEqual([]);
    expect(await chat.as().ok('GET', '/look')).not.toHaveProperty('allowedOrigins');
  });

  test('cannot be published with a site that is none', async () => {
    const { id } = await suite.api.ok('POST', '/workflows', echo({ allowedOrigins: ['example.com/shop'] }));
    const { body } = await suite.api.request('POST', `/workflows/${id}/publish`);
    expect(body.error.problems).toMatchObject([{ node: 'begin', field: 'allowedOrigins' }]);
  });

  test('refuses an oversized or empty message, an oversized file, and a session or context of the sender’s own making', async () => {
    const chat = await openChat(suite.api, echo({ attachments: true }));
    const visitor = await chat.visit();
    const send = (body, who = visitor) => who.request('POST', '/messages', { key: 'a', ...body });
    expect(await send({ text: 'x'.repeat(LIMITS.chatMessageCharacters + 1) })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', { field: 'text' }),
    );
    expect(await send({ text: 'x'.repeat(100_000) })).toMatchObject(refusal(413, 'BODY_TOO_LARGE'));
    expect(await send({ text: '  ' })).toMatchObject(refusal(400, 'INVALID_REQUEST'));
    for (const field of ['sessionId', 'user_context'])
      expect(await send({ text: 'Hi', [field]: 'mine' })).toMatchObject(refusal(400, 'INVALID_REQUEST', { field }));
    expect(await visitor.upload('big.bin', Buffer.alloc(LIMITS.chatFileBytes + 1))).toMatchObject(
      refusal(413, 'FILE_TOO_LARGE'),
    );

    const elsewhere = await (await openChat(suite.api, echo({}))).visit();
    for (const headers of [
      {},
      { authorization: `Bearer ${visitor.id}.made-up` },
      elsewhere.headers,
      { authorization: `Bearer ${suite.api.apiKey}` },
    ])
      expect(await send({ text: 'Hi' }, chat.as(headers))).toMatchObject(refusal(401, 'UNAUTHORIZED'));
    expect(await chat.runs()).toEqual([]);
  });

  test('stops a flood from one visitor, and one from new sessions at one address, and serves others meanwhile', async () => {
    const chat = await openChat(suite.api, echo({ messagesPerMinute: 2 }));
    const from = (address) => chat.visit({ 'x-forwarded-for': address });
    const flood = async (visitor) =>
      (
        await Promise.all(
          [0, 1, 2, 3, 4, 5].map((n) => visitor.send('POST', '/messages', { key: `k${n}`, text: 'Hi' })),
        )
      ).sort((a, b) => a.status - b.status);
    const answers = await flood(await from('203.0.113.1'));
    expect(answers.map(({ status }) => status)).toEqual([204, 204, 429, 429, 429, 429]);
    expect(Number(answers[5].headers.get('retry-after'))).toBeGreaterThan(0);
    for (let count = 1; count < 20; count++) await flood(await from('203.0.113.1'));
    expect((await chat.as({ 'x-forwarded-for': '203.0.113.1' }).request('POST', '/sessions')).status).toBe(429);
    await (await from('203.0.113.2')).say('Hi');
    expect(await chat.runs()).toHaveLength(21);
  });

  test('gives a run the signed identity, and keeps each session to the person it was issued to', async () => {
    const chat = await openChat(suite.api, echo({ signedOnly: true }));
    const { secret } = await suite.api.ok('GET', `/channels/${chat.channel.id}/secret`);
    const signed = async (claims, key = secret) => ({ 'x-visitor-identity': await sign(claims, key) });
    const first = await chat.visit(await signed({ sub: 'u1', name: 'First', plan: 'pro', exp: inAnHour() }));
    await first.say('Hi');
    expect(JSON.parse((await (await first.listen()).reply()).text.slice(4))).toEqual({
      message: 'Hi',
      voice: false,
      sessionId: first.id,
      user_context: { sub: 'u1', name: 'First', plan: 'pro' },
    });
    expect((await suite.api.ok('GET', `/conversations/${first.id}`)).visitor).toBe('First');

    const unfit = [
      {},
      await signed({ sub: 'u2', exp: inAnHour() }),
      await signed({ sub: 'u1', exp: inAnHour() }, 'another secret'),
      await signed({ sub: 'u1', exp: 1 }),
      await signed({ sub: 'u1' }),
    ];
    for (const identity of unfit) {
      const reader = chat.as({ authorization: first.headers.authorization, ...identity });
      expect(await reader.request('GET', '/events')).toMatchObject(refusal(401, 'UNAUTHORIZED'));
    }
  });

  test('has a daily cap from the start, and once that is used up says so without figures and starts no run', async () => {
    const model = await fakeCompletions();
    const nodes = [node('a', 'ai-prompt', { prompt: 'Hi' }), node('llm', 'ai-model', model.config)];
    const chat = await openChat(suite.api, chatFlow({}, nodes, 'begin>a llm>a@model'));
    const visitor = await chat.visit();
    await visitor.say('Hi');
    await (await visitor.listen()).reply();
    const cap = (await suite.api.ok('GET', '/caps')).items.find(({ scope }) => scope === chat.channel.id);
    expect([cap.usd > 0, cap.tokens > 0, cap.used.tokens]).toEqual([true, true, 15]);

    await suite.api.ok('PUT', `/caps/${chat.channel.id}`, { tokens: 15 });
    const { status, body } = await visitor.request('POST', '/messages', { key: 'next', text: 'More' });
    expect([status, body.error]).toEqual([
      503,
      { code: 'CHANNEL_UNAVAILABLE', message: 'This is not available right now. Try again later.' },
    ]);
    expect(await chat.runs()).toHaveLength(1);
  });

  test('has a hosted page that only its allowed sites may frame, where the title stays text, until it is switched off', async () => {
    const chat = await openChat(
      suite.api,
      echo({ title: '</title><b>Shop', allowedOrigins: ['https://shop.example'] }),
    );
    const page = await chat.as().send('GET', '');
    expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'self' https://shop.example");
    expect(await page.text()).toContain('<title>&lt;/title&gt;&lt;b&gt;Shop</title>');
    await suite.api.ok('PUT', `/channels/${chat.channel.id}`, { enabled: false });
    expect((await chat.as().send('GET', '')).status).toBe(404);
    expect((await chat.as().request('GET', '/look')).body.error.code).toBe('CHANNEL_OFF');
  });
});
