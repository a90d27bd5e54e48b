export { chat } from './chat';
export { listModels, testModel } from './discovery';
export type { ModelConfig } from './endpoint';
export { findJson } from './reply';
export type { Caller, ChatRequest, ChatResult, ImagePart } from './types';
