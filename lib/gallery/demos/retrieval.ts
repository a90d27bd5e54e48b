import { node, path, wire } from '../draw';
import { LOCAL_CHAT, LOCAL_EMBEDDER } from '../models';
import { chatModel, DEMO_FOLDER, type Demo, embeddingModel, needsOllama, sample } from './parts';

const store = DEMO_FOLDER;
const QUESTION = 'How long does wholemeal flour keep?';
const PASSAGES = [
  'The mill shop is open from Tuesday to Saturday, between nine and five. Tours of the wheel start at eleven.',
  'Orders of ten sacks or more are delivered free. Smaller orders cost eight dollars to send.',
  'Wholemeal flour keeps for three months in a cool, dry place. White flour keeps for a year.',
  'An unopened sack can be returned within thirty days. The refund goes to the card that paid.',
];

export const ragStore: Demo = (servers) => ({
  name: 'RAG 1: load, split, store',
  description: 'Cuts a handbook into chunks, and stores them for RAG 2.',
  note: [
    'Fill a store',
    `Run this once, and then RAG 2. It makes the store “${store}”, which shows under Knowledge. A second run embeds only what has changed. The loader also takes a URL or a file.`,
    needsOllama(LOCAL_EMBEDDER),
  ],
  nodes: [
    sample({ title: 'Shop handbook', text: PASSAGES.join('\n\n') }),
    node('load', 'document-loader', 'Load', { source: 'text', text: '{{ text }}', name: '{{ title }}' }),
    node('split', 'text-splitter', 'Split', { by: 'paragraphs', size: 150, overlap: 0 }),
    node('keep', 'vector-store', 'Store', {
      store,
      operation: 'insert',
      documents: '{{ split.chunks.map(chunk => ({ source: load.source, text: chunk })) }}',
    }),
    embeddingModel(servers),
  ],
  edges: [path('begin', 'load', 'split', 'keep'), wire('embedder', 'model', 'keep')],
});

export const ragAnswer: Demo = (servers) => ({
  name: 'RAG 2: retrieve and answer',
  description: 'Answers a question from what RAG 1 has stored.',
  note: [
    'Answer from a store',
    'The model gets only the two closest chunks. Run RAG 1 first.',
    needsOllama(LOCAL_CHAT, LOCAL_EMBEDDER),
  ],
  nodes: [
    sample({ message: QUESTION }),
    node('find', 'vector-store', 'Retrieve', { store, query: '{{ message }}', topK: 2, keywordWeight: 0.3 }),
    node('found', 'condition', 'Found any?', { when: 'find.matches.length > 0' }),
    node('answer', 'ai-prompt', 'Answer', {
      system: 'Answer from the passages alone, and name the source. If they do not say, say so.',
      prompt:
        '{{ find.matches.map(match => `[${match.source}] ${match.text}`).join("\\n") }}\n\nQuestion: {{ message }}',
    }),
    node('empty', 'message', 'Empty store', { text: 'The store is empty. Run “RAG 1: load, split, store” first.' }),
    embeddingModel(servers),
    chatModel(servers),
  ],
  edges: [
    path('begin', 'find', 'found.true', 'answer'),
    path('found.false', 'empty'),
    wire('embedder', 'model', 'find'),
    wire('llm', 'model', 'answer'),
  ],
});

export const rerank: Demo = (servers) => ({
  name: 'Rerank',
  description: 'Orders passages by how well they answer a question.',
  note: [
    'The best passages first',
    'A chat model rates each passage. In a real flow this stands between a search and the prompt.',
    needsOllama(LOCAL_CHAT),
  ],
  nodes: [
    sample({ query: QUESTION, passages: PASSAGES }),
    node(
      'rank',
      'ai-rerank',
      'Keep the best two',
      { passages: '{{ passages }}', topK: 2 },
      { onError: { retries: 1 } },
    ),
    chatModel(servers),
  ],
  edges: [path('begin', 'rank'), wire('llm', 'model', 'rank')],
});

const COSINE = `const [a, b] = $json.embeddings;
const dot = (x, y) => x.reduce((sum, value, at) => sum + value * y[at], 0);
return { dimensions: a.length, similarity: dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) };`;

export const embeddings: Demo = (servers) => ({
  name: 'Embeddings',
  description: 'Measures how close two texts are in meaning.',
  note: [
    'Texts as vectors',
    'The nearer the similarity is to 1, the closer the meanings. Change one text, and run it again.',
    needsOllama(LOCAL_EMBEDDER),
  ],
  nodes: [
    sample({ first: 'The river turns the wheel.', second: 'The mill is driven by water.' }),
    node('embed', 'ai-embeddings', 'Embed both', { texts: '{{ [first, second] }}' }),
    node('compare', 'code', 'Cosine similarity', { code: COSINE }),
    embeddingModel(servers),
  ],
  edges: [path('begin', 'embed', 'compare'), wire('embedder', 'model', 'embed')],
});
