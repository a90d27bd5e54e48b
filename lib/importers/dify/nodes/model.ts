// What the nodes that call a model have in common.
import { z } from 'zod';
import type { JsonObject } from '@/lib/json';
import type { ForeignModel } from '../../models';
import { Untranslatable, verbatim } from '../../translation';
import { amount, flag, group, selector, text } from '../document';
import { SESSION } from '../scope';
import type { Step } from '../step';
import { braced } from '../values';

export const parameters = z.preprocess((given) => given ?? {}, z.record(z.string(), z.unknown()));
export const model = z.object({ provider: text, name: z.string().min(1), completion_params: parameters });
export const memory = z
  .object({ window: group({ enabled: flag, size: amount }), query_prompt_template: text })
  .nullish();
export const vision = group({ enabled: flag, configs: group({ variable_selector: selector }) });

const VENDORS = new Map([
  ['google', 'gemini'],
  ['mistralai', 'mistral'],
  ['x', 'xai'],
]);
/** What Dify reads of a conversation that has no window. */
const MOST_TURNS = 500;

const numberIn = (value: unknown) => (typeof value === 'number' && value >= 0 ? value : undefined);

export function modelOf(step: Step, { provider, name, completion_params }: z.output<typeof model>): ForeignModel {
  const { temperature, max_tokens, max_output_tokens, num_predict, ...rest } = completion_params;
  const left = Object.keys(rest).filter((key) => String(rest[key] ?? '') !== '');
  if (left.length > 0) step.remarks.push(`These settings of its model are not carried over: ${left.join(', ')}.`);
  // A plugin's name is `author/plugin/provider`.
  const vendor = provider.slice(provider.lastIndexOf('/') + 1);
  return {
    vendor: VENDORS.get(vendor) ?? vendor,
    model: verbatim(name),
    temperature: numberIn(temperature),
    maxTokens: numberIn(max_tokens ?? max_output_tokens ?? num_predict) || undefined,
  };
}

/** The template of the picture that the model is shown, if one can come in. */
export function imageOf(step: Step, { enabled, configs }: z.output<typeof vision>): string | undefined {
  const path = configs.variable_selector.join('.');
  if (!enabled) return undefined;
  if (path === '' || path.endsWith('sys.files'))
    return step.scope.takesFiles ? braced('sys.attachment ?? null') : undefined;
  const { type, source } = step.read(configs.variable_selector);
  if (type !== 'file')
    throw new Untranslatable('It shows the model a list of files, and a prompt here takes one picture.');
  return braced(`${source} ?? null`);
}

/** Dify remembers the conversation as the visitor saw it. Here a memory holds what its agents were asked and replied. */
export function memoryOf(
  step: Step,
  { window, query_prompt_template }: NonNullable<z.output<typeof memory>>,
): JsonObject {
  const { scope, vertex } = step;
  const answers = scope.workflow.graph.nodes.filter(({ data }) => data.type === 'answer');
  const spoken = answers.map(({ data }) => String(data.answer).trim());
  const reply = `{{#${vertex.id}.text#}}`;
  const speaks =
    !vertex.parentId && !(vertex.before & scope.remembering) && spoken.some((text) => text.includes(reply));
  if (speaks) scope.remembering |= vertex.bit;
  const isAll =
    spoken.every((text) => text === reply) && ['', '{{#sys.query#}}'].includes(query_prompt_template.trim());
  if (!(speaks && isAll))
    step.remarks.push(
      speaks
        ? 'It remembers the messages and replies of the models that answer, and not the rest of what the visitor was shown.'
        : 'It remembers its own messages and replies, and not the answers that the visitor was shown.',
    );
  return {
    sessionKey: braced(SESSION) + (speaks ? '' : `/${step.id}`),
    historyLimit: Math.min((window.enabled && window.size) || MOST_TURNS, MOST_TURNS),
  };
}
