// Triggers, logic and outputs.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { ImapFlow } from 'imapflow';
import { simpleParser } from 'mailparser';
import { startDovecot } from '@/tests/support/dovecot';
import { ask, flow, line, node, set } from '@/tests/support/flows';
import { type Answer, type Case, of, runOf, succeeded, timing } from './case';
import { chain, firedBy, only, orders, prose, times, words } from './inputs';
import type { Stage } from './stage';

const echo = only('message', { text: '{{ begin.message }}' });
const whole = (output: Answer) => output;

/** Deliveries to these triggers are timed among the ways in. */
const entered = (type: string) =>
  runOf(type, 5, 'paragraphs', (size) => {
    const message = prose(size);
    return { file: firedBy(type, {}, echo), input: { message }, gives: [({ text }) => text, message] };
  });

/** A node that gives back the orders that pass through it. */
const passing = (type: string, config: Answer, pick = whole, syncs = 1) =>
  runOf(type, 100, 'orders', (size) => {
    const input = { orders: orders(size) };
    return { file: only(type, config), input, gives: [pick, input], syncs };
  });

/** Gives a function that waits for the workflow's next so many runs, and gives the last of them. */
function watching(stage: Stage, workflowId: string) {
  let since = '';
  return async (count: number) => {
    for (const end = Date.now() + 30_000; Date.now() < end; await sleep(2)) {
      const { items } = await stage.api.ok('GET', `/runs?workflowId=${workflowId}&limit=${count}`);
      if (items.length < count || items.some(({ id, endedAt }: Answer) => id === since || !endedAt)) continue;
      since = items[0].id;
      return stage.call('GET', `/runs/${since}`);
    }
    throw new Error('No run began.');
  };
}

export const flowCases: Case[] = [
  runOf('start', 10, 'variables', (size) => {
    const input = Object.fromEntries(times(size, (n) => [`v${n}`, words(5, n)]));
    const variables = Object.keys(input).map((name) => ({ name, type: 'text' }));
    return { file: line([], { variables }), input, gives: [whole, input] };
  }),
  ...['web-chat', 'webhook', 'form', 'schedule', 'inject'].map(entered),
  timing('dovecot')('inbound-mail', 2, 'mails', async (size, stage) => {
    const server = await startDovecot(stage.programs.dovecot as string);
    stage.afterwards(server.stop);
    await stage.api.ok('PUT', `/credentials/INBOX_${size}`, server.credential);
    const config = { credential: `INBOX_${size}`, everySeconds: 86_400 };
    const { id, workflowId } = await stage.channel(
      firedBy('inbound-mail', config, only('message', { text: '{{ begin.text }}' })),
    );
    await stage.call('POST', `/channels/${id}/look`);
    const [next, text] = [watching(stage, workflowId), prose(5)];
    return {
      syncs: size,
      async bare() {
        const { imap, user, password } = server.credential;
        const client = new ImapFlow({ ...imap, tls: {}, secure: false, auth: { user, pass: password }, logger: false });
        await client.connect();
        await client.mailboxOpen('INBOX');
        for (const { source } of await client.fetchAll(`1:${size}`, { source: true }))
          await simpleParser(source as Buffer);
        await client.logout();
      },
      before: (n) => times(size, (m) => server.deliver(`From: a@example.com\r\nSubject: ${n}.${m}\r\n\r\n${text}`)),
      async act() {
        await stage.call('POST', `/channels/${id}/look`);
        const run = await next(size);
        return () => assert.equal(succeeded(run).text.trim(), text);
      },
    };
  }),
  of('on-failure', 2, 'failures', async (size, stage) => {
    const workflow = await stage.api.publish(line([set('broken', '{{ $json.no.such }}')]));
    const next = watching(stage, await stage.api.publish(firedBy('on-failure', { of: [{ workflow }] }, echo)));
    return {
      syncs: size * 2,
      async act() {
        await Promise.all(times(size, () => stage.run(workflow, {})));
        const run = await next(size);
        return () => assert.match(succeeded(run).text, /broken/);
      },
    };
  }),

  passing('condition', { when: '$json.orders.length > 0' }),
  passing('wait', { seconds: 0 }),
  passing('output', {}),
  passing('respond', { body: '{{ $json }}' }, ({ body }) => body),
  runOf('message', 5, 'paragraphs', (size) => {
    const message = prose(size);
    return { file: echo, input: { message }, gives: [({ text }) => text, message] };
  }),
  runOf('router', 5, 'paragraphs', (size) => ({
    file: only('router', { conditionExpression: 'begin.reply', jsonField: 'team' }),
    input: { reply: `${prose(size)} {"team":"sales"}` },
    gives: [({ route }) => route, 'sales'],
  })),
  runOf('switch', 5, 'cases', (size) => {
    const cases = times(size, (n) => `c${n}`);
    const nodes = [node('it', 'switch', { value: '{{ $json.kind }}', cases }), ...cases.map((id) => set(id, { id }))];
    const file = flow(nodes, `begin>it ${cases.map((id) => `it.${id}>${id}`).join(' ')}`);
    return { file, input: { kind: cases.at(-1) }, gives: [({ id }) => id, cases.at(-1)] };
  }),
  runOf('merge', 100, 'orders', (size) => {
    const nodes = [set('a', '{{ $json.a }}'), set('b', '{{ $json.b }}'), node('it', 'merge', { mode: 'list' })];
    const all = orders(size);
    const input = { a: all.slice(0, 30), b: all.slice(30) };
    return { file: flow(nodes, 'begin>a begin>b a>it b>it'), input, gives: [whole, all] };
  }),
  runOf('for-each', 100, 'orders', (size) => {
    const inner = set('label', '{{ loop.item.city }}: {{ loop.item.amount }}', { parent: 'it' });
    const input = orders(size);
    const bare = () => input.map(({ city, amount }) => `${city}: ${amount}`);
    const file = flow([node('it', 'for-each', { items: '{{ $json.all }}' }), inner], 'begin>it');
    return { file, input: { all: input }, gives: [({ items }) => items, bare()], bare };
  }),
  runOf('call-workflow', 5, 'steps', async (size, { api }) => ({
    file: only('call-workflow', { workflow: await api.publish(chain(size)) }),
    input: { message: 'Hello' },
    gives: [({ text }) => text, `Hello in ${size}`],
  })),
  // It never runs: the checks refuse it.
  of('placeholder', 100, 'orders', (size, stage) => {
    const file = only('placeholder', { kind: 'Other', reason: 'Unknown', original: orders(size) });
    return {
      syncs: 0,
      async act() {
        const { problems } = await stage.call('POST', '/checks', file);
        return () => assert.equal(problems[0].node, 'it');
      },
    };
  }),
  of('ask-person', 100, 'orders', async (size, stage) => {
    const id = await stage.api.publish(line([ask('it', { fields: [{ name: 'note', type: 'text' }] })]));
    const [input, values] = [{ orders: orders(size) }, { note: words(10) }];
    return {
      syncs: 3,
      async act() {
        const { id: runId } = await stage.run(id, input);
        const { items } = await stage.call('GET', `/approvals?runId=${runId}`);
        await stage.call('POST', `/approvals/${items[0].id}/decision`, { decision: 'approve', values });
        const run = await stage.call('GET', `/runs/${runId}?wait=60`);
        return () => assert.deepEqual(succeeded(run).values, values);
      },
    };
  }),
];
