// npm run bench -- chat. Visitors speak to the built server as the widget does, and the model answers at once.

import { Agent, request } from 'undici';
import { quantile, round } from '@/bench/load';
import { startProduct } from '@/bench/product';
import type { ChatEvent } from '@/lib/services/conversations/schema';

const OPEN_CHATS = 1000;
const BUSY_VISITORS = 50;
const SAMPLES = 300;
/** A visitor then begins a new conversation. */
const TURNS_EACH = 20;

const dispatcher = new Agent({ bodyTimeout: 0 });

const workflow = (modelHost: string) => ({
  format: 1,
  name: 'Chat',
  nodes: [
    { id: 'begin', type: 'web-chat', config: { messagesPerMinute: 500 } },
    { id: 'reply', type: 'ai-prompt', config: { prompt: '{{ begin.message }}' } },
    {
      id: 'llm',
      type: 'ai-model',
      config: {
        provider: 'generic-url',
        baseUrl: `http://${modelHost}/v1`,
        model: 'instant',
        price: { inputUsdPerMillion: 0.01, outputUsdPerMillion: 0.01 },
      },
    },
  ],
  edges: [
    { from: 'begin', to: 'reply' },
    { from: 'llm', to: 'reply', slot: 'model' },
  ],
});

let visitors = 0;

/** A visitor from an address of their own, with a session and an open stream. */
export async function visit(url: string) {
  const number = ++visitors;
  const headers: Record<string, string> = {
    'x-forwarded-for': `10.${number >> 16}.${(number >> 8) & 255}.${number & 255}`,
  };
  async function call(method: 'GET' | 'POST', path: string, body?: object) {
    const answer = await request(url + path, { method, headers, body: JSON.stringify(body), dispatcher });
    if (answer.statusCode >= 300) throw new Error(`${path} answered ${await answer.body.text()}`);
    return answer.body;
  }
  headers.authorization = `Bearer ${((await (await call('POST', '/sessions')).json()) as { token: string }).token}`;
  const stream = await call('GET', '/events');
  let hear = (_: ChatEvent) => {};
  let unfinished = '';
  stream
    .on('error', () => {})
    .on('data', (bytes) => {
      const events = (unfinished + bytes).split('\n\n');
      unfinished = events.pop() ?? '';
      for (const event of events) if (event.startsWith('data:')) hear(JSON.parse(event.slice(5)));
    });
  let turns = 0;
  /** Resolves when the answer is whole. `firstMs` is the time until its first words. */
  async function say(text: string) {
    const began = performance.now();
    let firstMs: number | undefined;
    const answered = new Promise<string>((resolve) => {
      hear = (event) => {
        if (event.type === 'text') firstMs ??= performance.now() - began;
        const reply = event.type === 'message' ? event.message.reply : undefined;
        if (reply && reply.status !== 'working') resolve(reply.text);
      };
    });
    const sent = call('POST', '/messages', { key: `${++turns}`, text }).then((body) => body.dump());
    const [answer] = await Promise.all([answered, sent]);
    return { answer, firstMs };
  }
  return {
    say,
    leave: () => void stream.destroy(),
    async turn() {
      const text = `Question ${turns}`;
      const { answer, firstMs } = await say(text);
      if (!answer.startsWith(`ECHO:${text}`)) throw new Error(`The answer to "${text}" was "${answer}".`);
      return firstMs;
    },
  };
}

async function firstFromModel(modelHost: string): Promise<number> {
  const began = performance.now();
  const body = JSON.stringify({ model: 'instant', stream: true, messages: [{ role: 'user', content: 'Question' }] });
  const answer = await request(`http://${modelHost}/v1/chat/completions`, { method: 'POST', body, dispatcher });
  let firstMs: number | undefined;
  for await (const _ of answer.body) firstMs ??= performance.now() - began;
  return firstMs ?? Number.NaN;
}

/** Gives each turn's time to its first token, or undefined for an answer that came whole. */
async function converse(url: string, goesOn: (turns: number) => boolean) {
  const times: (number | undefined)[] = [];
  while (goesOn(times.length)) {
    const visitor = await visit(url);
    for (let turn = 0; turn < TURNS_EACH && goesOn(times.length); turn++) times.push(await visitor.turn());
    visitor.leave();
  }
  return times;
}

async function keepBusy(url: string, seconds: number) {
  const began = performance.now();
  const all = Array.from({ length: BUSY_VISITORS }, () =>
    converse(url, () => performance.now() < began + seconds * 1000),
  );
  const streamed = (await Promise.all(all)).flat().filter((time) => time !== undefined);
  return { turns: streamed.length, perSecond: (streamed.length * 1000) / (performance.now() - began) };
}

export async function measureChat(modelHost: string, seconds: number): Promise<void> {
  const product = await startProduct(modelHost, { MILLRACE_PROXIES: '1' });
  try {
    const { id } = await product.call<{ id: string }>('POST', '/workflows', workflow(modelHost));
    await product.call('POST', `/workflows/${id}/publish`);
    const { items } = await product.call<{ items: [{ id: string; publicId: string }] }>(
      'GET',
      `/workflows/${id}/channels`,
    );
    await product.call('PUT', `/channels/${items[0].id}`, { perMinute: 10_000_000 });
    const url = `${product.origin}/chat/${items[0].publicId}`;

    await keepBusy(url, seconds / 2);
    const cpuBefore = product.cpuMs();
    const busy = await keepBusy(url, seconds);
    const cpuMs = (product.cpuMs() - cpuBefore) / busy.turns;
    console.log(
      `${round(busy.perSecond)} streamed turns a second from ${BUSY_VISITORS} visitors, at ${round(cpuMs)} ms of CPU each.`,
    );

    const direct: number[] = [];
    while (direct.length < SAMPLES) direct.push(await firstFromModel(modelHost));
    const alone = await converse(url, (turns) => turns < SAMPLES);
    const added = alone.map((time) => (time ?? Number.POSITIVE_INFINITY) - quantile(direct, 0.5));
    console.log(
      `Added before the first token: ${round(quantile(added, 0.5))} ms at the median, ${round(quantile(added, 0.99))} ms at p99.`,
    );

    const open: Awaited<ReturnType<typeof visit>>[] = [];
    while (open.length < OPEN_CHATS) open.push(await visit(url));
    await Promise.all(open.map((visitor) => visitor.turn()));
    console.log(`${OPEN_CHATS} open chats, after a turn in all of them at once: ${round(product.memoryMb())} MB.`);
    for (const visitor of open) visitor.leave();
  } finally {
    await dispatcher.destroy();
    await product.stop();
  }
}
