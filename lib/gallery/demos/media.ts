import { node, path, wire } from '../draw';
import { LOCAL_CHAT } from '../models';
import { chatModel, type Demo, mediaModel, needsMedia, needsOllama, type Servers, sample } from './parts';

const SENTENCE = 'Good morning. Your flour is ready to be collected.';
const BOTH = '/audio/transcriptions and /audio/speech';

const voice = (servers: Servers) => mediaModel('voice', 'Speech model', 'tts-1', servers);
const ear = (servers: Servers) => mediaModel('ear', 'Transcription model', 'whisper-1', servers);

export const speak: Demo = (servers) => ({
  name: 'Speak',
  description: 'Reads a text aloud.',
  note: ['Text to speech', 'The recording plays in the run’s console.', needsMedia('/audio/speech', servers)],
  nodes: [
    sample({ text: SENTENCE }),
    node('say', 'ai-speak', 'Speak'),
    node('play', 'play-audio', 'Play', { caption: '{{ text }}' }),
    voice(servers),
  ],
  edges: [path('begin', 'say', 'play'), wire('voice', 'model', 'say')],
});

export const transcribe: Demo = (servers) => ({
  name: 'Transcribe',
  description: 'Turns a recording into text.',
  note: [
    'Speech to text',
    'Give it a recording. Without one, it speaks the sample sentence and transcribes that.',
    needsMedia(BOTH, servers),
  ],
  nodes: [
    sample({ sentence: SENTENCE }, { name: 'recording', type: 'file', optional: true }),
    node('given', 'condition', 'Has a recording?', { when: 'Boolean(recording)' }),
    node('say', 'ai-speak', 'Make one', { text: '{{ sentence }}' }),
    node('hear', 'ai-transcribe', 'Transcribe', { audio: '{{ say.file ?? recording }}' }),
    voice(servers),
    ear(servers),
  ],
  places: { begin: [0, 0], given: [1, 0], say: [2, 0.9], hear: [3, 0.36], voice: [2, 1.8], ear: [3, 1.8] },
  edges: [
    path('begin', 'given.true', 'hear'),
    path('given.false', 'say', 'hear'),
    wire('voice', 'model', 'say'),
    wire('ear', 'model', 'hear'),
  ],
});

export const voiceChat: Demo = (servers) => ({
  name: 'Voice chat',
  description: 'A chat that listens, and answers aloud.',
  note: [
    'Talk to an agent',
    'A test sends a typed message. To use the microphone, publish it and open its chat page from Channels.',
    needsOllama(LOCAL_CHAT),
    needsMedia(BOTH, servers),
  ],
  nodes: [
    node('begin', 'web-chat', 'Chat', { title: 'Voice demo', voice: true, starters: ['What is a millrace?'] }),
    node('spoken', 'condition', 'Spoken?', { when: 'begin.voice' }),
    node('hear', 'ai-transcribe', 'Transcribe', { audio: '{{ sys.attachment }}' }),
    node('answer', 'ai-agent', 'Answer', {
      message: '{{ hear.text ?? begin.message }}',
      system: 'Your answers are read aloud. Keep them to two plain sentences.',
      memory: { sessionKey: '{{ begin.sessionId ?? sys.runId }}' },
    }),
    node('show', 'message', 'Show it', { text: '{{ answer.reply }}' }),
    node('say', 'ai-speak', 'Say it'),
    ear(servers),
    chatModel(servers),
    voice(servers),
  ],
  places: {
    begin: [0, 0.5],
    spoken: [1, 0.5],
    hear: [2, 0],
    answer: [3, 0.98],
    show: [4, 0.3],
    say: [4, 0.98],
    ear: [2, 1.9],
    llm: [3, 1.9],
    voice: [4, 1.9],
  },
  edges: [
    path('begin', 'spoken.true', 'hear', 'answer', 'show'),
    path('spoken.false', 'answer', 'say'),
    wire('ear', 'model', 'hear'),
    wire('llm', 'model', 'answer'),
    wire('voice', 'model', 'say'),
  ],
});

export const image: Demo = (servers) => ({
  name: 'Image',
  description: 'Draws a picture from a description.',
  note: ['Text to picture', 'The picture shows in the run’s console.', needsMedia('/images/generations', servers)],
  nodes: [
    sample({ scene: 'A stone water mill at dawn, in watercolour' }),
    node('paint', 'ai-image', 'Draw', { prompt: '{{ scene }}' }),
    node('show', 'show-image', 'Show', { caption: '{{ scene }}' }),
    mediaModel('painter', 'Image model', 'stablediffusion', servers),
  ],
  edges: [path('begin', 'paint', 'show'), wire('painter', 'model', 'paint')],
});
