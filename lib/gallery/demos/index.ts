import { agent, chat, classify, evaluate, extract, guardrail, outputParsing } from './language';
import { image, speak, transcribe, voiceChat } from './media';
import type { Demo } from './parts';
import { embeddings, ragAnswer, ragStore, rerank } from './retrieval';

/** A workspace knows its demos by these keys, so a key never changes. */
export const DEMOS: Record<string, Demo> = {
  chat,
  agent,
  classify,
  extract,
  guardrail,
  'rag-store': ragStore,
  'rag-answer': ragAnswer,
  rerank,
  embeddings,
  'output-parsing': outputParsing,
  eval: evaluate,
  speak,
  transcribe,
  'voice-chat': voiceChat,
  image,
};
