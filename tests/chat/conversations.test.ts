import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { prune } from '@/lib/operations/retention';
import { refusal, useApp } from '../api/suite';
import { pair } from '../cluster/pair';
import { describeOnBothDatabases, describeOnPostgresql, describeOnSqlite } from '../support/database';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { ask, node } from '../support/flows';
import { sendEvents } from '../support/loopback';
import { createWorkspace, ServerProcess } from '../support/server-process';
import { until } from '../support/until';
import { chatFlow, openChat, visitorAt } from './visitor';

const echo = chatFlow({ messagesPerMinute: 500 }, [node('say', 'message', { text: 'Got {{ begin.message }}' })]);
const outline = ({ messages }) =>
  messages.map(({ kind, text, reply }) => [kind, text, reply?.text].filter(Boolean).join(' / '));

describeOnBothDatabases('a conversation', (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));

  async function agentChat() {
    const model = await fakeCompletions();
    const nodes = [node('a', 'ai-agent'), node('llm', 'ai-model', model.config), node('memory', 'agent-memory')];
    const chat = await openChat(suite.api, chatFlow({}, nodes, 'begin>a llm>a@model memory>a@memory'));
    /** What the model is told of the conversation when the visitor says this. */
    async function toldAt(visitor, text) {
      await visitor.say(text);
      await (await visitor.listen()).reply();
      const told = model.requests.at(-1).messages.filter(({ role }) => role !== 'system');
      return told.map(({ role, content }) => `${role}: ${content}`);
    }
    return { ...chat, toldAt };
  }

  test('stores a message and its run once, however often and however simultaneously it is sent', async () => {
    const chat = await openChat(suite.api, echo);
    const visitor = await chat.visit();
    await Promise.all(['a', 'b', 'a', 'a', 'b', 'c'].map((key) => visitor.say(`${key}\0`, { key })));
    await visitor.say('changed', { key: 'a' });
    const { messages } = await visitor.listen();
    expect(messages.map(({ position }) => position)).toEqual([1, 2, 3]);
    expect(messages.map(({ text }) => text).sort()).toEqual(['a\uFFFD', 'b\uFFFD', 'c\uFFFD']);
    expect(await chat.runs()).toHaveLength(3);
    expect((await (await chat.visit()).listen()).messages).toEqual([]);
  });

  test('is answered by the member who takes it over, and by the workflow again once it is handed back', async () => {
    const chat = await openChat(suite.api, echo);
    const visitor = await chat.visit();
    const heard = await visitor.listen();
    const staff = (action, body?) => suite.api.request('POST', `/conversations/${visitor.id}/${action}`, body);
    await visitor.say('one');
    await heard.reply();
    expect(await staff('messages', { key: 'k', text: 'Early' })).toMatchObject(refusal(409, 'NOT_TAKEN_OVER'));
    await Promise.all([staff('take-over'), staff('take-over')]);
    await Promise.all([visitor.say('two', { key: 'k' }), visitor.say('two', { key: 'k' })]);
    await Promise.all([
      staff('messages', { key: 'k', text: 'A person here' }),
      staff('messages', { key: 'k', text: 'A person here' }),
    ]);
    expect((await suite.api.ok('GET', '/conversations?only=taken')).items).toMatchObject([
      { id: visitor.id, takenBy: 'Test key' },
    ]);
    await staff('hand-back');
    await visitor.say('three');
    await heard.reply();

    const story = [
      'visitor / one / Got one',
      'joined',
      'visitor / two',
      'staff / A person here',
      'left',
      'visitor / three / Got three',
    ];
    await expect.poll(() => outline(heard)).toEqual(story);
    expect(heard.wire).not.toContain('Test key');
    const read = await suite.api.ok('GET', `/conversations/${visitor.id}`);
    expect(outline(read)).toEqual(story);
    expect(read.messages.flatMap(({ runId }) => runId ?? [])).toEqual(
      (await chat.runs()).map(({ id }) => id).reverse(),
    );
  });

  test('tells its agent, once and in its place, what was said while a member had it', async () => {
    const { visit, toldAt } = await agentChat();
    const visitor = await visit();
    const staff = (action, body?) => suite.api.ok('POST', `/conversations/${visitor.id}/${action}`, body);
    await toldAt(visitor, 'one');
    await staff('take-over');
    await visitor.say('two');
    await staff('messages', { key: 'k', text: 'Refunded' });
    await staff('hand-back');
    const story = [
      'user: one',
      'assistant: Hello',
      'user: (Support, a person on the team, joined the chat.)\n\ntwo',
      'assistant: Refunded\n\n(Support, a person on the team, left the chat.)',
      'user: three',
    ];
    expect(await toldAt(visitor, 'three')).toEqual(story);
    expect(await toldAt(visitor, 'four')).toEqual([...story, 'assistant: Hello', 'user: four']);
    expect(await toldAt(await visit(), 'Hi')).toEqual(['user: Hi']);
  });

  test('is listed with its thumbs, the latest to change first, page by page', async () => {
    const chat = await openChat(suite.api, echo);
    const [first, second, third] = [await chat.visit(), await chat.visit(), await chat.visit()];
    for (const [visitor, text] of [
      [first, 'a'],
      [second, 'b'],
      [third, 'c'],
      [first, 'd'],
    ]) {
      const began = Date.now();
      await until(() => Date.now() > began, 'the next millisecond');
      await visitor.say(text);
    }
    await second.ok('PUT', '/messages/1/rating', { rating: 'up' });
    await second.ok('PUT', '/messages/1/rating', { rating: 'down' });
    expect((await second.request('PUT', '/messages/2/rating', { rating: 'up' })).status).toBe(404);
    const list = (query) => suite.api.ok('GET', `/conversations?workflowId=${chat.workflowId}&${query}`);
    const page = await list('limit=2');
    expect(page.items.map(({ preview }) => preview)).toEqual(['d', 'c']);
    expect(await list(`limit=2&before=${page.next}`)).toMatchObject({
      items: [{ id: second.id, ups: 0, downs: 1 }],
      next: null,
    });
    expect([(await list('only=down')).items.length, (await list('only=up')).items.length]).toEqual([1, 0]);
  });

  test('is pruned with its runs and its files, but for what is recent or still waits', async () => {
    const { platform } = suite.app.server;
    const chat = await openChat(suite.api, chatFlow({ attachments: true }, echo.nodes.slice(1)));
    const [gone, goesOn] = [await chat.visit(), await chat.visit()];
    const waits = await (await openChat(suite.api, chatFlow({}, [ask('check')]))).visit();
    const file = (await gone.upload('a.txt', 'Hello')).body;
    await gone.say('old', { file });
    for (const visitor of [goesOn, waits]) await visitor.say('old');
    await (await goesOn.listen()).reply();
    const { visit, toldAt } = await agentChat();
    const forgotten = await visit();
    await toldAt(forgotten, 'old');
    const params = [new Date(Date.now() - 31 * 86_400_000)];
    await platform.database.sql.transact([
      ...['Run', 'File', 'ChatMessage'].map((table) => ({ sql: `UPDATE "${table}" SET "createdAt" = ?`, params })),
      { sql: 'UPDATE "Run" SET "endedAt" = ? WHERE "endedAt" IS NOT NULL', params },
      { sql: 'UPDATE "Conversation" SET "updatedAt" = ?', params },
    ]);
    await goesOn.say('new');
    await prune({ ...platform, settings: { ...platform.settings, keepRunsDays: 30, keepFilesDays: 30 } });

    expect((await suite.api.ok('GET', '/conversations')).items.map(({ id }) => id)).toEqual([goesOn.id, waits.id]);
    expect(outline(await goesOn.listen())).toEqual(['visitor / new / Got new']);
    expect((await suite.api.request('GET', `/files/${file.id}`)).status).toBe(404);
    expect(await toldAt(forgotten, 'new')).toEqual(['user: new']);
  });
});

describeOnSqlite('a conversation whose server is killed', (fresh) => {
  test('has each message once, with one run and its answer, after the widget has sent them all again, even under a new session key', async () => {
    const settings = { ...(await fresh()), MILLRACE_LOG_LEVEL: 'info' };
    const server = new ServerProcess(settings, join(settings.MILLRACE_DATA_DIR, '../server.log'));
    onTestFinished(() => server.stop());
    const api = await createWorkspace(settings, () => server.url);
    await server.start();
    const nodes = [node('pause', 'wait', { seconds: 0.2 }), ...echo.nodes.slice(1)];
    const chat = await openChat(api, chatFlow({ messagesPerMinute: 500 }, nodes), () => server.url);
    const visitor = await chat.visit();
    const keys = Array.from({ length: 40 }, (_, n) => `m${n}`);
    const sendAll = () => keys.map((key) => visitor.say(key, { key }));

    await Promise.any(sendAll());
    await server.stop('SIGKILL');
    // As after a restore.
    rmSync(join(settings.MILLRACE_DATA_DIR, 'session.key'));
    await server.start();
    await Promise.all(sendAll());
    const heard = await visitor.listen();
    await expect.poll(() => outline(heard).sort()).toEqual(keys.map((key) => `visitor / ${key} / Got ${key}`).sort());
    expect(await chat.runs()).toHaveLength(keys.length);
  }, 120_000);
});

describeOnPostgresql('a conversation across two processes', (fresh) => {
  test('streams to one what is sent to the other, and stores a message that reaches both once', async () => {
    const { first, second, here } = await pair(fresh);
    let open;
    const model = await fakeCompletions((_, response) => {
      open = response;
      sendEvents(response, [chunk({ content: 'One' })]);
    });
    const nodes = [node('a', 'ai-prompt', { prompt: 'Count' }), node('llm', 'ai-model', model.config)];
    const chat = await openChat(here, chatFlow({}, nodes, 'begin>a llm>a@model'), () => first.server.url);
    const visitor = await chat.visit();
    const elsewhere = visitorAt(() => second.server.url, chat.channel.publicId, visitor.headers);
    const listeners = [await visitor.listen(), await elsewhere.listen()];
    await Promise.all([visitor.say('Go', { key: 'a' }), elsewhere.say('Go', { key: 'a' })]);
    await until(() => listeners.every(({ streamed }) => streamed === 'One'), 'the first word', 10_000);
    sendEvents(open, [chunk({ content: ' two' }), chunk({}, 'stop')]);
    open.end('data: [DONE]\n\n');
    for (const heard of listeners) expect((await heard.reply()).text).toBe('One two');

    await here.ok('POST', `/conversations/${visitor.id}/take-over`);
    await until(() => listeners[1].messages.length === 2, 'the member', 10_000);
    expect([outline(listeners[1]), model.requests.length]).toEqual([['visitor / Go / One two', 'joined'], 1]);
  });
});
