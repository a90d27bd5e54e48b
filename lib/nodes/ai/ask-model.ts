import { type ChatRequest, type ChatResult, chat } from '@/lib/ai';
import type { Budget } from '@/lib/engine/spending';
import { MillraceError } from '@/lib/errors';
import type { Step } from '../runner';
import { aiModel } from './ai-model/definition';

/** Calls the model that is wired into this step. `budget` may be the node's whole config. */
export async function askModel(step: Step, request: ChatRequest, budget: Budget): Promise<ChatResult> {
  const model = step.carrier(aiModel);
  if (!model) throw new MillraceError('NO_MODEL_WIRED', 'This step needs a model. Wire an AI Model node into it.');
  const { budgetUsd, budgetTokens } = budget;
  const result = await chat(model, request, { budgetUsd, budgetTokens }, step);
  step.note({ model: result.model, ...(result.reasoning && { reasoning: result.reasoning }) });
  return result;
}
