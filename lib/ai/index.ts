export { chat } from './chat';
export { listModels, testModel } from './discovery';
export { findJson } from './reply';
export type { ChatRequest, ChatResult, ImagePart } from './types';
