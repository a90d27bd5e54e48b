import { isObject } from '@/lib/json';
import { Untranslatable } from '../../translation';
import { faultIn, type Outcome, type Step, type Translator } from '../step';
import { agent, classifier, extractor } from './ai';
import { assigner } from './assigner';
import { ifElse } from './conditions';
import { aggregator, answer, code, end, template } from './data';
import { http } from './http';
import { documentExtractor, iteration, knowledge } from './lists';
import { llm } from './llm';

const TRANSLATORS = new Map<string, Translator>([
  ['agent', agent],
  ['answer', answer],
  ['assigner', assigner],
  ['code', code],
  ['document-extractor', documentExtractor],
  ['end', end],
  ['http-request', http],
  ['if-else', ifElse],
  ['iteration', iteration],
  ['knowledge-retrieval', knowledge],
  ['llm', llm],
  ['parameter-extractor', extractor],
  ['question-classifier', classifier],
  ['template-transform', template],
  ['variable-aggregator', aggregator],
  // The aggregator's former name.
  ['variable-assigner', aggregator],
]);

function lackOf({ type, provider_name, tool_name }: Step['vertex']['data']): string {
  if (type === 'tool')
    return `The tool "${tool_name}" of "${provider_name}" runs only in Dify. Use an HTTP Request or an MCP tool.`;
  if (type === 'app') return 'The app has tools, external data or an expert prompt. Rebuild it with an AI Agent node.';
  return `Millrace has no counterpart of the node "${type}".`;
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isObject(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' ? [value] : [];
}

export function translate(step: Step): Outcome {
  const translator = TRANSLATORS.get(step.vertex.data.type);
  if (!translator) throw new Untranslatable(lackOf(step.vertex.data));
  const outcome = translator(step);
  const { when, ...config } = outcome.config;
  const { fields = [] } = step.scope.made.surroundings.catalogue.get(outcome.type) ?? {};
  const templates = fields.map(({ name, literal }) => !literal && config[name]);
  for (const text of textsIn([templates, when && `{{ ${when} }}`])) {
    if (faultIn(text)) throw new Untranslatable('It needs an expression that is longer or deeper than one may be.');
  }
  return outcome;
}
