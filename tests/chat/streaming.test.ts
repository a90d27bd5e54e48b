import { expect, test } from 'vitest';
import { useApp } from '../api/suite';
import { fakeEmbedder } from '../knowledge/fake-embedder';
import { newStore } from '../knowledge/stores';
import { agent, scriptedModel } from '../support/agent';
import { describeOnBothDatabases } from '../support/database';
import { chunk, fakeCompletions } from '../support/fake-completions';
import { fakeMedia, spoken, wav } from '../support/fake-media';
import { ask, get, node, set } from '../support/flows';
import { sendEvents, sendJson, serve } from '../support/loopback';
import { latch } from '../support/scenario';
import { until } from '../support/until';
import { chatFlow, openChat } from './visitor';

const prompt = (id, text = '{{ begin.message }}') => node(id, 'ai-prompt', { prompt: text });
const say = (id, text) => node(id, 'message', { text });
const llm = ({ config }) =>
  node('llm', 'ai-model', { ...config, price: { inputUsdPerMillion: 1, outputUsdPerMillion: 1 } });

/** Streams the first pieces, and the rest once `rest` opens. */
const speak = (response, first, rest, last) => {
  sendEvents(
    response,
    first.map((content) => chunk({ content })),
  );
  void rest.then(() => {
    sendEvents(response, [
      chunk({ content: last }),
      chunk({}, 'stop'),
      { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5 } },
    ]);
    response.end('data: [DONE]\n\n');
  });
};

describeOnBothDatabases("a web chat's answer", (fresh) => {
  const suite = useApp(async () => ({ ...(await fresh()), MILLRACE_ALLOW_HOSTS: '127.0.0.1' }));
  async function begin(nodes, edges?, config = {}) {
    const chat = await openChat(suite.api, chatFlow(config, nodes, edges));
    const visitor = await chat.visit();
    return { chat, visitor, heard: await visitor.listen() };
  }

  test("shows its first token before the model ends, and none of a classifier's or of reasoning split across chunks", async () => {
    const rest = latch();
    const model = await fakeCompletions(({ messages }, response) => {
      if (!JSON.stringify(messages).includes('ANSWER')) return { say: 'billing' };
      speak(response, ['<thi', 'nk>a secret', ' plan</th', 'ink>It costs'], rest, ' five.');
    });
    const { visitor, heard } = await begin(
      [
        node('sort', 'ai-classify', { labels: [{ name: 'billing' }] }),
        prompt('a', 'ANSWER a'),
        prompt('b', 'ANSWER b'),
        llm(model),
      ],
      'begin>sort sort.billing>a sort.other>b llm>sort@model llm>a@model llm>b@model',
    );
    await visitor.say('How much?');
    await until(() => heard.streamed === 'It costs', 'the first words');
    // A reload in the middle catches up.
    const again = await visitor.listen();
    await until(() => again.streamed === 'It costs', 'the first words again');
    rest.open();
    expect((await heard.reply()).text).toBe('It costs five.');
    expect(heard.wire).not.toMatch(/billing|secret|plan|thi|run_/);
  });

  test('shows nothing that a Guardrail has yet to read', async () => {
    const model = await fakeCompletions(() => ({ say: 'Write to ann@example.com today' }));
    const nodes = [prompt('a'), node('guard', 'guardrail', { text: '{{ a.reply }}' }), llm(model)];
    const { visitor, heard } = await begin(nodes, 'begin>a a>guard llm>a@model');
    await visitor.say('Who?');
    expect((await heard.reply()).text).toBe('Write to [EMAIL] today');
    expect(heard.wire).not.toMatch(/\bann|example/);
  });

  test('is finished, stored and paid for although the visitor hangs up during a slow step', async () => {
    const rest = latch();
    const model = await fakeCompletions((_, response) => speak(response, ['One'], rest, ' two'));
    const { chat, visitor, heard } = await begin([prompt('a'), llm(model)], 'begin>a llm>a@model');
    await visitor.say('Count');
    await until(() => heard.streamed, 'the first word');
    await heard.hangUp();
    await until(() => suite.app.server.runtime.news.countOf(visitor.id) === 0, 'the stream to be let go');
    rest.open();
    const run = await suite.api.settled((await chat.runs())[0]);
    expect(run).toMatchObject({
      trigger: 'chat',
      output: { reply: 'One two' },
      usage: { totalTokens: 15, costUsd: 0.000015 },
    });
    expect((await visitor.listen()).messages).toMatchObject([
      { text: 'Count', reply: { status: 'done', text: 'One two' } },
    ]);
  });

  test("holds no error of a failed run, no data that a run ends with, and none of an agent's tool calls", async () => {
    const broken = await serve((_, response) => sendJson(response, { detail: 'inner workings' }, 400));
    const failing = await begin([get('call', broken)]);
    await failing.visitor.say('Go');
    expect(await failing.heard.reply('failed')).toEqual({
      status: 'failed',
      text: '',
      files: [],
      sources: [],
      forms: [],
    });

    const model = await scriptedModel(({ messages }) =>
      messages.at(-1).role === 'tool' ? { say: 'Done' } : { calls: [['look', {}]] },
    );
    const tools = [{ type: 'function', name: 'look', description: 'Looks', code: 'return "inner workings";' }];
    const nodes = [agent({ tools }), set('notes', { about: 'inner workings' }), llm(model)];
    const several = await begin(nodes, 'begin>agent begin>notes llm>agent@model');
    await several.visitor.say('Go');
    expect((await several.heard.reply()).text).toBe('Done');
    expect(failing.heard.wire + several.heard.wire).not.toMatch(/inner|HTTP_ERROR|127\.0/);
  });

  test('arrives after staff approve it, even across a restart, and the visitor can neither see nor decide that question', async () => {
    const nodes = [ask('check', { prompt: 'Refund this rogue?' }), say('yes', 'Refunded')];
    const chat = await openChat(
      suite.api,
      chatFlow({}, nodes, 'begin>check check.approved>yes'),
      () => suite.app.server.url,
    );
    const visitor = await chat.visit();
    await visitor.say('Refund me');
    const before = await visitor.listen();
    await before.reply('waiting');
    const [run] = await chat.runs();
    const [{ id }] = await suite.api.approvals(run);
    expect((await visitor.request('POST', `/forms/${id}`, { decision: 'approve' })).status).toBe(404);
    await suite.app.restart();
    const after = await visitor.listen();
    await suite.api.decide(run, 'approve');
    expect((await after.reply()).text).toBe('Refunded');
    expect(before.wire + after.wire).not.toContain('rogue');
  });

  test("asks the visitor a form, and takes only its own fields, the visitor's own files, and one answer", async () => {
    const fields = [
      { name: 'order', type: 'number' },
      { name: 'photo', type: 'file' },
    ];
    const nodes = [
      ask('form', { prompt: 'Which order?', audience: 'visitor', fields }),
      say('got', '{{ form.values }}'),
    ];
    const { chat, visitor, heard } = await begin(nodes, 'begin>form form.approved>got');
    expect((await visitor.upload('early.png', 'x')).status).toBe(403);
    await visitor.say('It broke');
    const [form] = (await heard.reply('waiting')).forms;
    expect(form).toMatchObject({ prompt: 'Which order?', fields, status: 'open' });
    const photo = (await visitor.upload('photo.png', 'x')).body;
    const answer = (who, values) => who.request('POST', `/forms/${form.id}`, { decision: 'approve', values });
    const theirs = await suite.api.upload('payroll.csv', 'x');

    expect((await answer(await chat.visit(), { order: 7, photo })).status).toBe(404);
    expect((await answer(visitor, { order: 7, photo: theirs.id })).status).toBe(400);
    expect((await answer(visitor, { order: 7, photo: { ...photo, id: theirs.id } })).status).toBe(404);
    expect((await answer(visitor, { order: 'seven', photo })).body.error).toMatchObject({
      code: 'INVALID_INPUT',
      field: 'order',
    });
    expect((await answer(visitor, { order: 7, photo, isAdmin: true })).status).toBe(204);
    expect((await answer(visitor, { order: 8, photo })).status).toBe(404);
    const reply = await heard.reply();
    expect([JSON.parse(reply.text), reply.forms[0].status]).toEqual([{ order: 7, photo: photo.id }, 'approved']);
  });

  test('names its sources, and quotes them only if its author says so', async () => {
    const store = await newStore(suite.api, (await fakeEmbedder()).config, 'handbook');
    await store.insert([{ source: 'returns.pdf', page: 3, text: 'Returns are free for a month' }]);
    const model = await scriptedModel(({ messages, tools }) =>
      messages.at(-1).role === 'tool' ? { say: 'Free.' } : { calls: [[tools[0].function.name, { query: 'Returns' }]] },
    );
    const sourcesWith = async (config) => {
      const { visitor, heard } = await begin(
        [agent({ knowledge: ['handbook'] }), llm(model)],
        'begin>agent llm>agent@model',
        config,
      );
      await visitor.say('Returns?');
      return (await heard.reply()).sources;
    };
    expect(await sourcesWith({})).toEqual([{ name: 'returns.pdf', page: 3, passages: [] }]);
    expect((await sourcesWith({ citations: 'passages' }))[0].passages).toEqual(['Returns are free for a month']);
    expect(await sourcesWith({ citations: 'off' })).toEqual([]);
  });

  test('is written and spoken, to text and voice alike, by an agent that remembers the conversation', async () => {
    const [media, model] = [
      await fakeMedia(),
      await scriptedModel(({ messages }) => ({
        say: messages
          .filter(({ role }) => role === 'user')
          .map(({ content }) => content)
          .join('+'),
      })),
    ];
    const nodes = [
      node('spoken', 'condition', { when: 'begin.voice' }),
      node('hear', 'ai-transcribe'),
      agent({ message: '{{ hear.text ?? begin.message }}' }),
      say('show', '{{ agent.reply }}'),
      node('speak', 'ai-speak'),
      node('ears', 'ai-model', media.config('whisper-1')),
      node('mouth', 'ai-model', media.config('tts-1')),
      node('memory', 'agent-memory'),
      llm(model),
    ];
    const steps = 'begin>spoken spoken.true>hear hear>agent spoken.false>agent agent>show agent>speak';
    const { visitor, heard } = await begin(
      nodes,
      `${steps} ears>hear@model mouth>speak@model llm>agent@model memory>agent@memory`,
      { voice: true },
    );
    await visitor.say('Hi');
    await heard.reply();
    await visitor.say('', { file: (await visitor.upload('voice.wav', wav(1), 'audio/wav')).body, voice: true });
    await until(() => heard.messages.length === 2, 'the second message');
    expect(await heard.reply()).toMatchObject({ text: 'Hi+Good morning.', files: [{ mediaType: 'audio/mpeg' }] });
  });

  test('to a recording is what was heard, what was spoken, and a file that no other visitor can fetch', async () => {
    const media = await fakeMedia();
    const nodes = [
      node('hear', 'ai-transcribe'),
      node('speak', 'ai-speak', { text: 'You said: {{ hear.text }}' }),
      node('ears', 'ai-model', media.config('whisper-1')),
      node('mouth', 'ai-model', media.config('tts-1')),
    ];
    const { chat, visitor, heard } = await begin(nodes, 'begin>hear hear>speak ears>hear@model mouth>speak@model', {
      voice: true,
    });
    const file = (await visitor.upload('voice.wav', wav(1), 'audio/wav')).body;
    await visitor.say('', { file, voice: true });
    const reply = await heard.reply();
    expect(reply).toMatchObject({ heard: 'Good morning.', text: 'You said: Good morning.' });
    const path = `/files/${reply.files[0].id}?ticket=${reply.files[0].ticket}`;
    expect(Buffer.from(await (await visitor.send('GET', path)).arrayBuffer())).toEqual(spoken(reply.text));

    const other = await chat.visit();
    expect((await other.request('GET', path)).status).toBe(404);
    expect((await other.request('POST', '/messages', { key: 'a', file, voice: true })).status).toBe(404);
    expect((await visitor.request('POST', '/messages', { key: 'a', file })).status).toBe(403);
  });
});
