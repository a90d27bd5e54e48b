import { z } from 'zod';
import { fieldOf } from '@/lib/json';
import { Untranslatable, verbatim } from '../../translation';
import { flag, group, namedSelectors, selector, text } from '../document';
import { fromJinja } from '../jinja';
import type { Step, Translator } from '../step';
import { braced, isList, orElse, typed, withoutFiles } from '../values';
import { imageOf, memory, memoryOf, model, modelOf, vision } from './model';

const message = z.object({ role: text, text, edition_type: text, jinja2_text: text });
const shape = {
  model,
  memory,
  vision,
  // A completion model has one text, with no role.
  prompt_template: z.union([z.array(message), message.transform((only) => [only])]),
  prompt_config: group({ jinja2_variables: namedSelectors }),
  context: group({ enabled: flag, variable_selector: selector }),
  structured_output_enabled: flag,
  structured_output_switch_on: flag,
  structured_output: group({ schema: z.unknown().optional() }),
};
type Settings = z.output<z.ZodObject<typeof shape>>;

/** A text, or the lines of a list of texts or passages. Anything else gives no context. */
function contextOf(step: Step, { enabled, variable_selector }: Settings['context']): string {
  const value = enabled ? step.find(variable_selector) : undefined;
  if (!value) return '';
  const lines = `${orElse(withoutFiles(value), '[]')}.map(item => item.content ?? item).join("\\n").trim()`;
  if (isList(value)) return braced(lines);
  if (value.type === 'any') return braced(`Array.isArray(${value.source}) ? ${lines} : ${orElse(value, '""')}`);
  return value.type === 'string' ? braced(orElse(value, '""')) : '';
}

function messagesOf(step: Step, { prompt_template, prompt_config, context }: Settings) {
  const written = ({ text, edition_type, jinja2_text }: z.output<typeof message>) => {
    if (edition_type === 'jinja2') return fromJinja(jinja2_text, prompt_config.jinja2_variables, step);
    if (text.includes('{{#histories#}}'))
      throw new Untranslatable('It writes the conversation into a completion prompt.');
    const parts = text.split('{{#context#}}').map((part) => step.template(part));
    return parts.join(parts.length > 1 ? contextOf(step, context) : '');
  };
  return prompt_template
    .map((one) => ({ role: one.role || 'user', text: written(one) }))
    .filter(({ text }) => text !== '');
}

export const llm: Translator = (step) => {
  const { id, scope, remarks } = step;
  const settings = step.settings(shape);
  const messages = messagesOf(step, settings);
  const instructions = messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  const turns = messages.filter(({ role }) => role !== 'system');
  const image = imageOf(step, settings.vision);
  const isStructured = settings.structured_output_switch_on ?? settings.structured_output_enabled;
  const schema = isStructured ? settings.structured_output.schema : undefined;
  const { response_format: format, ...completion_params } = settings.model.completion_params;
  const json = Boolean(schema) || /^json/i.test(String(format));
  const common = {
    model: modelOf(step, { ...settings.model, completion_params }),
    outputs: {
      text: typed('string', `${id}.reply`),
      finish_reason: typed('string', `${id}.finishReason`),
      ...(json && { structured_output: typed('object', `${id}.replyJson`) }),
    },
    standIn: (defaults: object) => ({ reply: fieldOf(defaults, 'text') ?? '' }),
  };

  if (settings.memory && scope.isChat) {
    const seesFiles = image || (scope.takesFiles && settings.memory.query_prompt_template.includes('{{#sys.files#}}'));
    if (seesFiles || json)
      throw new Untranslatable(
        `It has both memory and ${json ? 'JSON output' : 'files to look at'}, and no node here has both.`,
      );
    if (turns.length > 0)
      remarks.push('Its user and assistant messages are quoted in its instructions, before the conversation.');
    const system = [...instructions, ...turns.map(({ role, text }) => `${verbatim(role)}: ${text}`)].join('\n\n');
    const message = step.template(
      settings.memory.query_prompt_template.replaceAll('{{#sys.files#}}', '').trim() || '{{#sys.query#}}',
    );
    return {
      ...common,
      type: 'ai-agent',
      config: { message, ...(system && { system }), memory: memoryOf(step, settings.memory) },
    };
  }

  if (turns.at(-1)?.role === 'assistant')
    throw new Untranslatable("Its prompt ends with the beginning of the model's reply.");
  if (messages.length === 0) throw new Untranslatable('Its prompt is empty.');
  if (turns.length === 0) remarks.push("It has only a system prompt, which is sent as the user's message.");
  const prompt = turns.pop()?.text ?? instructions.splice(0).join('\n\n');
  if (schema) {
    instructions.push(verbatim(`Reply with JSON that fits this schema:\n${JSON.stringify(schema)}`));
    remarks.push('The schema of its output is in its system text. To enforce it, add a Validate JSON node.');
  }
  const config = {
    prompt,
    ...(instructions.length > 0 && { system: instructions.join('\n\n') }),
    ...(turns.length > 0 && { earlier: turns }),
    ...(json && { json }),
    ...(image && { image }),
  };
  return { ...common, type: 'ai-prompt', config };
};
