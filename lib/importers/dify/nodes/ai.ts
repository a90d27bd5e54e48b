import { z } from 'zod';

import { member, Untranslatable } from '../../translation';
import { flag, group, listOf, rowsOf, selector, text } from '../document';
import type { Step, Translator } from '../step';
import { braced, emptyOf, literal, textOf, typed } from '../values';
import { imageOf, memory, memoryOf, model, modelOf, parameters, vision } from './model';

/** What the classifier and the extractor share: a model that is asked about one text. */
function examining(step: Step, subject: string[]) {
  const settings = step.settings({ model, memory, vision, instruction: text });
  if (settings.memory && step.scope.isChat)
    throw new Untranslatable('It reads the whole conversation, and its counterpart here reads one text.');
  if (imageOf(step, settings.vision))
    throw new Untranslatable('It looks at pictures, and its counterpart here reads text.');
  const instructions = step.template(settings.instruction);
  return {
    model: modelOf(step, settings.model),
    config: { text: braced(textOf(step.read(subject))), ...(instructions && { instructions }) },
  };
}

export const classifier: Translator = (step) => {
  const { classes, query_variable_selector } = step.settings({
    classes: z.array(z.object({ id: text, name: text })).min(1),
    query_variable_selector: selector,
  });
  if (classes.some(({ name }) => name.includes('{{#')))
    throw new Untranslatable('The name of a class holds a variable.');
  const areLabels =
    !step.complaint('ai-classify', { labels: classes }) && classes.every(({ name }) => /^\S.{0,38}\S$/.test(name));
  const rows = classes.map((row, index) => ({ ...row, label: areLabels ? row.name : `class_${index + 1}` }));
  const labels = rows.map(({ name, label }) => (areLabels ? { name } : { name: label, description: name }));
  const chosen = (field: 'id' | 'name') => {
    const table = literal(Object.fromEntries(rows.map((row) => [row.label, row[field]])));
    return typed('string', `(${table}[${step.id}.category] ?? ${literal(rows[0]?.[field])})`);
  };
  step.remarks.push(
    'A text that fits no class takes the branch of the first, as in Dify. To change that, rewire "other".',
  );
  const { model, config } = examining(step, query_variable_selector);
  return {
    type: 'ai-classify',
    model,
    config: { ...config, labels },
    ports: new Map(rows.map(({ id, label }, index) => [id, index === 0 ? [label, 'other'] : [label]])),
    outputs: { class_name: chosen('name'), class_id: chosen('id') },
  };
};

const SCHEMA_TYPES = new Map([
  ['select', 'string'],
  ['bool', 'boolean'],
]);

export const extractor: Translator = (step) => {
  const settings = step.settings({
    query: selector,
    parameters: rowsOf({ name: text, type: text, description: text, required: flag, options: listOf(text) }),
  });
  const wanted = settings.parameters.map((row) => ({ ...row, type: SCHEMA_TYPES.get(row.type) ?? row.type }));
  // None is required of the model: Dify gives an empty value for what is missing, and goes on.
  const properties = wanted.map(({ name, type, description, options }) => {
    const items = /^array\[(\w+)\]$/.exec(type)?.[1];
    const choices = options.length > 0 && { enum: [...options, null] };
    return [
      name,
      { type: [items ? 'array' : type, 'null'], ...(items && { items: { type: items } }), ...choices, description },
    ];
  });
  const found = (name: string) => `${step.id}.data${member(name)}`;
  const complete =
    wanted.flatMap(({ name, required }) => (required ? `${found(name)} != null` : [])).join(' && ') || 'true';
  const outputs = wanted.map(({ name, type }) => [name, typed(type, `(${found(name)} ?? ${literal(emptyOf(type))})`)]);
  step.remarks.push(
    'A reply that is not JSON of the right types fails the step, where Dify goes on with empty values.',
  );
  const { model, config } = examining(step, settings.query);
  return {
    type: 'ai-extract',
    model,
    config: { ...config, schema: { type: 'object', properties: Object.fromEntries(properties) } },
    outputs: {
      ...Object.fromEntries(outputs),
      __is_success: typed('number', `(${complete} ? 1 : 0)`),
      __reason: { ...typed('string', `(${complete} ? null : "A required parameter is missing")`), mayLack: true },
    },
  };
};

export const agent: Translator = (step) => {
  const { agent_strategy_provider_name: author, agent_strategy_name: strategy } = step.vertex.data;
  if (author !== 'langgenius/agent/agent')
    throw new Untranslatable(`Its strategy "${strategy}" is a plugin that runs only in Dify.`);
  const settings = step.settings({
    memory,
    agent_parameters: z.object({
      model: z.object({ value: z.object({ provider: text, model: z.string().min(1), completion_params: parameters }) }),
      tools: group({ value: rowsOf({ tool_name: text, enabled: flag }) }),
      instruction: group({ value: text }),
      query: z.object({ type: text, value: z.union([z.string(), z.array(text)]) }),
      context: group({ value: z.unknown().optional() }),
    }),
  });
  const { model, tools, instruction, query, context } = settings.agent_parameters;
  const offered = tools.value.filter(({ enabled }) => enabled).map(({ tool_name }) => tool_name);
  if (offered.length > 0)
    throw new Untranslatable(
      `Its tools run only in Dify: ${offered.join(', ')}. Give an AI Agent node their counterparts.`,
    );
  if (String(context.value ?? '') !== '')
    throw new Untranslatable('Its strategy is given a context, in a way of its own.');
  const system = step.template(instruction.value);
  const message = Array.isArray(query.value) ? braced(textOf(step.read(query.value))) : step.template(query.value);
  const remembers = step.scope.isChat && settings.memory;
  return {
    type: 'ai-agent',
    model: modelOf(step, { ...model.value, name: model.value.model }),
    config: { message, ...(system && { system }), ...(remembers && { memory: memoryOf(step, remembers) }) },
    outputs: { text: typed('string', `${step.id}.reply`) },
    standIn: ({ text }) => ({ reply: text ?? '' }),
  };
};
