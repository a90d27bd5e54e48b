import type { JsonObject } from '@/lib/json';
import type { ForeignModel } from '../../models';
import { Untranslatable } from '../../translation';
import type { SourceNode } from '../document';
import type { Step } from '../step';
import { fixed, lacks, objectAt } from '../values';

/** Each kind's vendor, and the model that it uses when the file names none, if that is the same in all versions. */
const VENDORS = new Map<string, [string, string?]>([
  ['lc.lmChatOpenAi', ['openai', 'gpt-5-mini']],
  ['lc.lmChatAnthropic', ['anthropic']],
  ['lc.lmChatOllama', ['ollama', 'llama3.2']],
  ['lc.lmOllama', ['ollama', 'llama3.2']],
  ['lc.lmChatGoogleGemini', ['gemini']],
  ['lc.lmChatGroq', ['groq', 'llama3-8b-8192']],
  ['lc.lmChatDeepSeek', ['deepseek', 'deepseek-chat']],
  ['lc.lmChatOpenRouter', ['openrouter', 'openai/gpt-4.1-mini']],
  ['lc.lmChatMistralCloud', ['mistral']],
  ['lc.lmChatXAiGrok', ['xai']],
  ['lc.lmChatAzureOpenAi', ['azure']],
]);

export function modelOf(step: Step, vendor: string, name: unknown, options: JsonObject): ForeignModel {
  const { baseURL, temperature, maxTokens, maxTokensToSample, maxOutputTokens, numPredict, ...others } = options;
  const model = step.read.text(name).replace(/^models\//, '');
  const baseUrl = fixed(baseURL, '') ? step.read.text(baseURL) : undefined;
  const longest = fixed(maxTokens ?? maxTokensToSample ?? maxOutputTokens ?? numPredict, -1);
  const dropped = Object.keys(others).filter((option) => !/^(timeout|maxRetries)$/.test(option));
  if (dropped.length > 0) step.remark(`Its model has no counterpart of the options ${dropped.join(', ')}.`);
  if (!model) step.remark('The file names no model for it. Choose one.');
  return {
    vendor: baseUrl ? 'the server at its "Base URL"' : vendor,
    model,
    baseUrl,
    temperature: temperature === undefined ? undefined : fixed(temperature, 0),
    maxTokens: longest > 0 ? longest : undefined,
  };
}

export function attachedModel(step: Step, to: SourceNode = step.node): ForeignModel {
  const [node, second] = step.attached('ai_languageModel', to);
  if (!node) throw new Untranslatable('It has no model.');
  const [vendor, usual] = VENDORS.get(node.kind) ?? [];
  if (!vendor) throw lacks(`the model "${node.kind}"`);
  if (second) step.job.reasons.set(second, 'It is a fallback. Add it under "Fallbacks" in the first model.');
  const { model, modelName, options, builtInTools } = node.parameters;
  if (Object.keys(objectAt(builtInTools)).length > 0) throw lacks("a model's built-in tools");
  step.absorbed.push(node);
  return modelOf(step, vendor, model ?? modelName ?? usual, objectAt(options));
}
