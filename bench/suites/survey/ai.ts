// The nodes that call a model, and those of knowledge.

import { wav } from '@/tests/support/fake-media';
import { flow, node, withModel } from '@/tests/support/flows';
import { type Answer, type Case, runOf } from './case';
import { only, paragraphs, picture, prose, times, words } from './inputs';
import type { Stage } from './stage';

const REPLY = words(40);
const replied = ({ reply }: Answer) => reply;

/** The node on a chat model that gives this reply. */
function chatting({ outside }: Stage, type: string, config: Answer, reply = REPLY, more = {}) {
  outside.given.reply = reply;
  return withModel(node('it', type, config), { ...outside.chat.config, ...more });
}

const reading = (
  name: string,
  config: Answer,
  reply: string,
  pick: (output: Answer) => unknown,
  expected: unknown = reply,
) =>
  runOf(name, 5, 'paragraphs', (size, stage) => ({
    file: chatting(stage, name.split(' ')[0] as string, config, reply),
    input: { text: prose(size), message: prose(size) },
    gives: [pick, expected],
  }));

const documents = (texts: string[], source: string) => texts.map((text) => ({ source, text: `${source} ${text}` }));

const inserting = ({ outside }: Stage, store: string) =>
  withModel(
    node('it', 'vector-store', { store, operation: 'insert', documents: '{{ $json.documents }}' }),
    outside.embedder.config,
  );

export const aiCases: Case[] = [
  reading('ai-prompt', { prompt: 'Sum up: {{ $json.text }}' }, REPLY, replied),
  reading('ai-prompt cached', { prompt: 'Sum up: {{ $json.text }}', cacheSeconds: 600 }, REPLY, replied),
  reading('ai-classify', { labels: [{ name: 'sales' }, { name: 'support' }] }, 'support', ({ category }) => category),
  reading(
    'ai-extract',
    { fields: [{ name: 'city', type: 'text' }] },
    '{"city":"Oslo"}',
    ({ data }) => data.city,
    'Oslo',
  ),
  reading(
    'ai-eval',
    { regex: '^The', rubric: 'Is polite' },
    '{"reason":"It is.","pass":true}',
    ({ passed }) => passed,
    true,
  ),
  runOf('ai-model', 500, 'words of reply', (size, stage) => ({
    file: chatting(stage, 'ai-prompt', { prompt: 'Write.', budgetUsd: 5 }, words(size), {
      price: { inputUsdPerMillion: 1, outputUsdPerMillion: 1 },
    }),
    input: {},
    gives: [replied, words(size)],
  })),
  runOf('ai-agent', 4, 'tools', (size, stage) => {
    const parameters = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
    const tools = times(size, (n) => ({
      type: 'function',
      name: `tool_${n}`,
      description: words(20, n),
      parameters,
      code: 'return 1;',
    }));
    return { file: chatting(stage, 'ai-agent', { tools }), input: { message: words(30) }, gives: [replied, REPLY] };
  }),
  runOf('agent-memory', 10, 'turns', async (historyLimit, stage) => {
    const { nodes } = chatting(stage, 'ai-agent', {});
    const memory = node('memory', 'agent-memory', { historyLimit, scope: 'workspace', name: `talk${historyLimit}` });
    const file = flow([...nodes.slice(1), memory], 'begin>it llm>it@model memory>it@memory');
    const [id, input] = [await stage.api.publish(file), { message: words(30), sessionId: 'one' }];
    for (let turn = 0; turn < historyLimit; turn++) await stage.run(id, input);
    return { file, input, gives: [replied, REPLY] };
  }),
  runOf('call-agent', 5, 'paragraphs', async (size, stage) => ({
    file: only('call-agent', { workflow: await stage.api.publish(chatting(stage, 'ai-agent', {})) }),
    input: { message: prose(size) },
    gives: [replied, REPLY],
  })),
  runOf('look-at-image', 200, 'KB', async (size, stage) => ({
    file: chatting(stage, 'look-at-image', {}),
    input: { file: await stage.upload('a.png', picture(size), 'image/png') },
    gives: [replied, REPLY],
  })),
  runOf('ai-image', 200, 'KB', (size, { outside }) => {
    outside.given.picture = picture(size);
    const file = withModel(node('it', 'ai-image', { prompt: words(20) }), outside.media.config('gpt-image-1'));
    return { file, input: {}, gives: [({ file }) => file.bytes, outside.given.picture.length], syncs: 4 };
  }),
  runOf('ai-speak', 2, 'paragraphs', (size, { outside }) => ({
    file: withModel(node('it', 'ai-speak'), outside.media.config('tts-1')),
    input: { text: prose(size) },
    gives: [({ file }) => file.bytes >= prose(size).length - size, true],
    syncs: 4,
  })),
  runOf('ai-transcribe', 10, 'seconds', async (size, { outside, upload }) => ({
    file: withModel(node('it', 'ai-transcribe'), outside.media.config('whisper-1')),
    input: { file: await upload('a.wav', wav(size), 'audio/wav') },
    gives: [({ text }) => text, 'Good morning.'],
  })),
  runOf('show-image', 200, 'KB', async (size, { upload }) => {
    const file = await upload('a.png', picture(size), 'image/png');
    return { file: only('show-image'), input: { file }, gives: [(output) => output.file.id, file] };
  }),
  runOf('play-audio', 20, 'seconds', async (size, { upload }) => {
    const file = await upload('a.wav', wav(size), 'audio/wav');
    return { file: only('play-audio'), input: { file }, gives: [(output) => output.file.id, file] };
  }),
  runOf('ai-embeddings', 10, 'paragraphs', (size, { outside }) => ({
    file: withModel(node('it', 'ai-embeddings'), outside.embedder.config),
    input: { chunks: paragraphs(size) },
    gives: [({ embeddings, dimensions }) => [embeddings.length, dimensions], [size, 768]],
  })),
  runOf('ai-rerank', 10, 'passages', (size, stage) => ({
    file: chatting(stage, 'ai-rerank', { topK: 1 }, JSON.stringify(Object.fromEntries(times(10, (n) => [n + 1, n])))),
    input: { query: words(8), matches: paragraphs(size) },
    gives: [({ matches }) => matches[0].text, paragraphs(10)[9]],
  })),
  runOf('vector-store', 10, 'chunks', (size, stage) => {
    const texts = paragraphs(size);
    return {
      file: inserting(stage, `Inserted ${size}`),
      input: (n: number) => ({ documents: documents(texts, `s${n}`) }),
      gives: [({ embedded }) => embedded, size],
      syncs: 3,
    };
  }),
  runOf('search', 200, 'chunks', async (size, stage) => {
    const [store, stored] = [`Searched ${size}`, documents(paragraphs(size), 'all')];
    await stage.api.runOnce(inserting(stage, store), { documents: stored });
    const query = stored[7]?.text;
    return {
      file: only('search', { stores: [store] }),
      input: { query },
      gives: [({ matches }) => matches[0].text, query],
    };
  }),
];
