import type { JsonObject } from '@/lib/json';
import { node, type Sketch } from '../draw';
import { LOCAL_CHAT, LOCAL_EMBEDDER } from '../models';

export const DEMO_FOLDER = 'AI demo';

/** Where the demos' models are, if not at their usual addresses on this machine. */
export interface Servers {
  ollama?: string | undefined;
  /** It speaks OpenAI's API for speech, transcripts and pictures. */
  media?: string | undefined;
}

export type Demo = (servers: Servers) => Sketch;

const USUAL_MEDIA = 'http://127.0.0.1:8080/v1';

export const chatModel = ({ ollama }: Servers) =>
  node('llm', 'ai-model', 'Chat model', { ...LOCAL_CHAT, baseUrl: ollama, temperature: 0 });

export const embeddingModel = ({ ollama }: Servers) =>
  node('embedder', 'ai-model', 'Embedding model', { ...LOCAL_EMBEDDER, baseUrl: ollama });

export const mediaModel = (id: string, label: string, model: string, { media = USUAL_MEDIA }: Servers) =>
  node(id, 'ai-model', label, { provider: 'generic-url', baseUrl: media, model });

/** A Start whose variables hold the sample as their defaults. */
export function sample(values: JsonObject, ...others: JsonObject[]) {
  const variables = Object.entries(values).map(([name, value]) => ({
    name,
    type: Array.isArray(value) ? 'list' : 'text',
    default: value,
  }));
  return node('begin', 'start', 'Sample', { variables: [...variables, ...others] });
}

export const needsOllama = (...models: { model: string }[]) =>
  `Needs Ollama, after ${models.map(({ model }) => `“ollama pull ${model}”`).join(' and ')}.`;

export const needsMedia = (endpoints: string, { media = USUAL_MEDIA }: Servers) =>
  `Needs a server with OpenAI’s ${endpoints}, which Ollama lacks. It is expected at ${media}, and a private address must be in MILLRACE_ALLOW_HOSTS. For another server, or for OpenAI, change the AI Model node.`;
