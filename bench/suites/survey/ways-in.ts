// One workflow through each way in. A way in costs the same whatever the nodes are.
import assert from 'node:assert/strict';
import { line, node, withModel } from '@/tests/support/flows';
import { visit } from '../chat';
import { type Answer, type Case, of, succeeded, type Trial } from './case';
import { chain, firedBy, words } from './inputs';
import { execute } from './measure';
import type { Stage } from './stage';

const MESSAGE = words(30);

/** `open` gives a way to send the message, which resolves to a text with the answer in it. */
const wayIn = (
  name: string,
  open: (steps: number, stage: Stage) => Promise<(n: number) => Promise<string>>,
  more?: Partial<Trial>,
) =>
  of(name, 10, 'steps', async (steps, stage) => {
    const send = await open(steps, stage);
    return {
      ...more,
      async act(n) {
        const answer = await send(n);
        return () => assert(answer.includes(`${MESSAGE} in ${steps}`), answer.slice(0, 300));
      },
    };
  });

/** The chain, with a Respond node to give its answer. */
function responding(trigger: string, config: Answer, steps: number) {
  const { nodes } = chain(steps);
  return firedBy(trigger, config, line([...nodes.slice(1), node('answer', 'respond', { body: '{{ say.text }}' })]));
}

const completing =
  ({ send }: Stage, model: string, stream: boolean) =>
  () =>
    send(
      'POST',
      '/v1/chat/completions',
      JSON.stringify({ model, stream, messages: [{ role: 'user', content: MESSAGE }] }),
    );

/** Runs a command against the server, and gives what it prints. */
export async function cli({ product }: Stage, ...args: string[]): Promise<string> {
  const MILLRACE_KEY = product.headers.authorization.replace('Bearer ', '');
  const env = { PATH: process.env.PATH, ...product.settings, MILLRACE_URL: product.origin, MILLRACE_KEY };
  return (await execute(process.execPath, ['scripts/cli.mjs', ...args], { env: env as unknown as NodeJS.ProcessEnv }))
    .stdout;
}

function speaking({ outside }: Stage, count: number) {
  outside.given.reply = words(count);
  return withModel(node('say', 'ai-prompt', { prompt: '{{ begin.text }}' }), outside.chat.config);
}

/** A visitor of the widget, who gives way to a new one before reaching the rate limit. */
async function chatting(stage: Stage, file: Answer) {
  const { publicId } = await stage.channel(firedBy('web-chat', { messagesPerMinute: 500 }, file));
  const arrive = () => visit(`${stage.product.origin}/chat/${publicId}`);
  let visitor = await arrive();
  stage.afterwards(() => visitor.leave());
  return {
    say: async () => (await visitor.say(MESSAGE)).answer,
    async before(n: number) {
      if (n % 20) return;
      visitor.leave();
      visitor = await arrive();
    },
  };
}

export const wayInCases: Case[] = [
  wayIn('via rest', async (steps, stage) => {
    const id = await stage.api.publish(chain(steps));
    return async () => succeeded(await stage.run(id, { message: MESSAGE })).text;
  }),
  wayIn('via webhook', async (steps, stage) => {
    const { id, publicId } = await stage.channel(responding('webhook', {}, steps));
    const { secret } = await stage.api.ok('GET', `/channels/${id}/secret`);
    const headers = { authorization: `Bearer ${secret}`, 'content-type': 'text/plain' };
    return () => stage.send('POST', `/hooks/${publicId}`, MESSAGE, headers);
  }),
  wayIn('via form', async (steps, stage) => {
    const { publicId } = await stage.channel(responding('form', {}, steps));
    const body = new URLSearchParams({ message: MESSAGE }).toString();
    const from = (n: number) => ({ 'x-forwarded-for': `10.${n >> 16}.${(n >> 8) & 255}.${n & 255}` });
    return (n) =>
      stage.send('POST', `/forms/${publicId}`, body, {
        'content-type': 'application/x-www-form-urlencoded',
        ...from(n),
      });
  }),
  of('via widget', 10, 'steps', async (steps, stage) => {
    const { say, before } = await chatting(stage, chain(steps));
    return {
      before,
      syncs: 2,
      act: () => say().then((answer) => () => assert.equal(answer, `${MESSAGE} in ${steps}`)),
    };
  }),
  of('via widget, streamed', 50, 'words', async (count, stage) => {
    const { say, before } = await chatting(stage, speaking(stage, count));
    return { before, syncs: 3, act: () => say().then((answer) => () => assert.equal(answer, words(count))) };
  }),
  wayIn('via openai', async (steps, stage) => completing(stage, await stage.api.publish(chain(steps)), false)),
  of('via openai, streamed', 50, 'words', async (count, stage) => {
    const send = completing(stage, await stage.api.publish(speaking(stage, count)), true);
    const said = (events: string) => [...events.matchAll(/"content":"([^"]*)"/g)].map(([, piece]) => piece).join('');
    return { act: () => send().then((events) => () => assert.equal(said(events), words(count))) };
  }),
  wayIn('via mcp', async (steps, { api, send, product }) => {
    const name = `chain_${steps}`;
    await api.publish(chain(steps, name));
    const headers = {
      ...product.headers,
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': '2025-11-25',
    };
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: { message: MESSAGE } } };
    return () => send('POST', '/mcp', JSON.stringify(call), headers);
  }),
  wayIn(
    'via cli',
    async (steps, stage) => {
      const id = await stage.api.publish(chain(steps));
      return () => cli(stage, 'run', id, '--input', JSON.stringify({ message: MESSAGE }));
    },
    { spawns: true },
  ),
  // As the Studio does it: a test of the draft, its events to the end, and then the last step for the inspector.
  wayIn('via studio', async (steps, { call, send, person }) => {
    const headers = await person();
    const { id } = await call('POST', '/workflows', chain(steps), headers);
    return async () => {
      const run = await call(
        'POST',
        `/workflows/${id}/test-runs`,
        { input: { message: MESSAGE }, stream: true },
        headers,
      );
      await send('GET', `/api/v1/runs/${run.id}/events`, '', headers);
      return send('GET', `/api/v1/runs/${run.id}/steps?address=say`, '', headers);
    };
  }),
];
