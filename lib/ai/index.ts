export { chat } from './chat';
export { listModels, testModel } from './discovery';
export type { ModelConfig } from './endpoint';
export { draw } from './media/draw';
export { type Format, formatOf } from './media/formats';
export { speak } from './media/speak';
export { transcribe } from './media/transcribe';
export { findJson, parseJson } from './reply';
export type { Caller, ChatRequest, ChatResult, ImagePart, Message } from './types';
