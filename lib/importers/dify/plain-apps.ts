import { z } from 'zod';
import { fieldOf, isObject } from '@/lib/json';
import { shaped } from '../format';
import { group, listOf, rowsOf, text } from './document';

const members = z.record(z.string(), z.unknown());
const plainApp = z.object({
  model_config: z.looseObject({
    pre_prompt: text,
    prompt_type: text,
    dataset_query_variable: text,
    user_input_form: listOf(z.record(z.string(), members)),
    agent_mode: group({ enabled: z.unknown().optional(), tools: listOf(members) }),
    dataset_configs: z.preprocess(
      (configs) => configs ?? {},
      z.looseObject({ datasets: group({ datasets: rowsOf({ dataset: group({ id: text }) }) }) }),
    ),
  }),
});

/** A chatbot, an agent or a text generator, as the workflow that does the same. */
export function asWorkflow(document: unknown, isChat: boolean): unknown {
  const config = shaped(plainApp, document).model_config;
  const { pre_prompt, user_input_form, agent_mode, dataset_configs } = config;
  const variables = user_input_form.flatMap((row) => Object.entries(row).map(([type, input]) => ({ ...input, type })));
  const names = new Set(variables.map((input) => fieldOf(input, 'variable')));
  const prompt = pre_prompt.replace(/\{\{(\w+)\}\}/g, (whole, name) =>
    names.has(name) ? `{{#start.${name}#}}` : whole,
  );
  const dataset_ids = dataset_configs.datasets.datasets.map(({ dataset }) => dataset.id);
  const knowledge = dataset_ids.length > 0 && {
    ...dataset_configs,
    type: 'knowledge-retrieval',
    title: 'Knowledge',
    dataset_ids,
    query_variable_selector: isChat ? ['sys', 'query'] : ['start', config.dataset_query_variable],
    retrieval_mode: dataset_configs.retrieval_model,
    multiple_retrieval_config: dataset_configs,
  };
  const passages = knowledge ? 'Answer from these passages where they apply:\n\n{{#context#}}\n\n' : '';
  const isSimple =
    config.prompt_type !== 'advanced' &&
    !(agent_mode.enabled && agent_mode.tools.some(({ enabled }) => enabled)) &&
    !variables.some(({ type }) => type === 'external_data_tool');
  const reply = isSimple
    ? {
        type: 'llm',
        model: config.model,
        prompt_template: [{ role: isChat ? 'system' : 'user', text: passages + prompt }],
        context: { enabled: isObject(knowledge), variable_selector: ['knowledge', 'result'] },
        vision: { enabled: true },
        memory: isChat ? {} : null,
      }
    : { ...config, type: 'app' };
  const steps = {
    start: { type: 'start', variables },
    ...(knowledge && { knowledge }),
    reply: { ...reply, title: 'Reply' },
    end: isChat
      ? { type: 'answer', answer: '{{#reply.text#}}' }
      : { type: 'end', outputs: [{ variable: 'text', value_selector: ['reply', 'text'] }] },
  };
  const ids = Object.keys(steps);
  const graph = {
    nodes: Object.entries(steps).map(([id, data]) => ({ id, data })),
    edges: ids.slice(1).map((target, index) => ({ source: ids[index], target })),
  };
  return { workflow: { features: config, graph } };
}
