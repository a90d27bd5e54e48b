import { type ChatRequest, type ChatResult, chat, type ModelConfig } from '@/lib/ai';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Step } from '../runner';
import { aiModel } from './ai-model/definition';

export function wiredModel(step: Step): ModelConfig {
  const model = step.carrier(aiModel);
  if (!model) throw new MillraceError('NO_MODEL_WIRED', 'This step needs a model. Wire an AI Model node into it.');
  return model;
}

/** Calls the model that is wired into this step. `budget` may be the node's whole config. */
export async function askModel(step: Step, request: ChatRequest, budget: Budget): Promise<ChatResult> {
  const { budgetUsd, budgetTokens } = budget;
  const result = await chat(wiredModel(step), request, { budgetUsd, budgetTokens }, step);
  step.note({ model: result.model, ...(result.reasoning && { reasoning: result.reasoning }) });
  return result;
}
