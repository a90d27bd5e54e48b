import type { JsonObject } from '@/lib/json';
import { wireForeignModel } from '../../models';
import { Untranslatable, verbatim } from '../../translation';
import type { SourceNode } from '../document';
import { braced, pick, type Shape } from '../shape';
import type { Step, Translator } from '../step';
import { branch } from '../streams';
import { fixed, lacks, objectAt, optionsOf, rowsAt } from '../values';
import { attachedModel } from './models';
import { schemaOf } from './schemas';
import { toolOf } from './tools';

function promptOf(step: Step, since: number, older: unknown, field: string): string {
  const { promptType, text } = step.parameters;
  if (step.version < since) return step.read.text(older ?? `={{ $json.${field} }}`);
  const type = fixed(promptType, 'auto');
  return step.read.text(type === 'define' ? text : `={{ $json.${type === 'auto' ? 'chatInput' : 'guardrailsInput'} }}`);
}

/** What the system text has to add, and what makes the item of the reply. */
function parserOf(step: Step, plain: (reply: string) => Shape) {
  const [outer] = step.parameters.hasOutputParser ? step.attached('ai_outputParser') : [];
  if (!outer) return { instruction: [], itemOf: (id: string) => plain(`${id}.reply`) };
  const [parser] = outer.kind === 'lc.outputParserAutofixing' ? step.attached('ai_outputParser', outer) : [outer];
  if (parser?.kind !== 'lc.outputParserStructured') throw lacks('its output parser');
  const schema = schemaOf(parser.parameters, parser.typeVersion >= 1.3);
  const fixer = parser !== outer || parser.parameters.autoFix ? attachedModel(step, outer) : undefined;
  step.absorbed.push(outer, parser);
  return {
    instruction: [verbatim(`Give your final answer as JSON alone, to this schema: ${JSON.stringify(schema)}`)],
    itemOf(id: string): Shape {
      const parsed = step.add('output-parser', { text: braced(`${id}.reply`), schema }, 'parsed');
      if (fixer) wireForeignModel(step.job.made, parsed, fixer);
      return { output: `${parsed}.value` };
    },
  };
}

const chain: Translator = (step) => {
  step.each();
  const { prompt: older, messages } = step.parameters;
  const system = rowsAt(messages, 'messageValues').map(({ type, message }) => {
    if (fixed(type, 'SystemMessagePromptTemplate') !== 'SystemMessagePromptTemplate')
      throw lacks('example messages or images in a chain');
    return step.read.text(message);
  });
  const prompt = promptOf(
    step,
    1.4,
    older,
    step.version < 1.1 ? 'input' : step.version < 1.3 ? 'chat_input' : 'chatInput',
  );
  const model = attachedModel(step);
  const { instruction, itemOf } = parserOf(step, (reply) => ({ text: `${reply}.trim()` }));
  return step.one(
    itemOf(step.ask('ai-prompt', { prompt, system: [...system, ...instruction].join('\n\n') || undefined }, model)),
  );
};

function memoryOf(step: Step): JsonObject | undefined {
  const [memory] = step.attached('ai_memory');
  if (!memory) return undefined;
  const { kind, typeVersion, parameters } = memory;
  if (!/^lc\.memory(BufferWindow|PostgresChat|RedisChat|MongoDbChat)$/.test(kind)) throw lacks(`the memory "${kind}"`);
  if (kind !== 'lc.memoryBufferWindow') step.remark('Its conversations are kept by Millrace, and begin empty.');
  const isWritten =
    parameters.sessionIdType === 'customKey' || (typeVersion < 1.2 && parameters.sessionKey !== undefined);
  const inherited = braced(`${pick(step.item, ['sessionId'])} ?? begin.sessionId`);
  const isFirst = typeVersion === 1 && kind === 'lc.memoryBufferWindow';
  step.absorbed.push(memory);
  return {
    sessionKey: isWritten ? step.read.text(parameters.sessionKey) : isFirst ? 'chat_history' : inherited,
    historyLimit: fixed(parameters.contextWindowLength, 5),
  };
}

/** The store that a tool searches, if it is such a tool. */
function storeOf(step: Step, tool: SourceNode): string | undefined {
  const [store] = tool.kind === 'lc.toolVectorStore' ? step.attached('ai_vectorStore', tool) : [tool];
  if (!store?.kind.startsWith('lc.vectorStore')) return undefined;
  const { qdrantCollection, pineconeIndex, tableName, memoryKey, options } = store.parameters;
  optionsOf(options);
  const name = step.job.made.id(
    `n8n ${fixed(qdrantCollection ?? pineconeIndex ?? tableName ?? memoryKey, store.name)}`,
  );
  step.remark(
    `The agent searches the store ${name} in place of "${store.name}". Make it and add the documents, or choose another.`,
  );
  step.absorbed.push(store, ...step.attached('ai_embedding', store), ...step.attached('ai_languageModel', tool));
  return name;
}

const agent: Translator = (step) => {
  step.each();
  const { agent: kind, text, options } = step.parameters;
  if (!/^(tools|openAiFunctions|conversational)Agent$/.test(fixed(kind, 'toolsAgent')))
    throw lacks(`the "${fixed(kind, '')}"`);
  const { systemMessage, maxIterations } = optionsOf(
    options,
    'systemMessage',
    'maxIterations',
    'enableStreaming',
    'batching',
    'passthroughBinaryImages',
  );
  const message = promptOf(
    step,
    1.3,
    text,
    step.version < 1.1 ? 'input' : step.version < 1.2 ? 'chat_input' : 'chatInput',
  );
  const model = attachedModel(step);
  const { instruction, itemOf } = parserOf(step, (reply) => ({ output: reply }));
  const system = [step.read.text(systemMessage ?? 'You are a helpful assistant'), ...instruction].join('\n\n');
  const memory = memoryOf(step);
  const [tools, knowledge, names] = [[] as JsonObject[], [] as string[], new Set<string>()];
  for (const tool of step.attached('ai_tool')) {
    const said = step.remarks.length;
    try {
      const store = storeOf(step, tool);
      if (store) knowledge.push(store);
      else tools.push(toolOf(step, tool, names));
      step.absorbed.push(tool);
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      step.remarks.length = said;
      step.job.reasons.set(tool, error.message);
    }
  }
  if (tools.length > 0) step.remark('As in n8n, it uses its tools without asking. "Ask a person before" changes that.');
  const config = { message, system, tools, knowledge, approval: 'off', maxIterations: fixed(maxIterations, 10) };
  const id = step.ask('ai-agent', config, model);
  if (memory) {
    const { made } = step.job;
    made.edges.push({
      from: made.add({ id: made.id('memory'), type: 'agent-memory', config: memory }).id,
      to: id,
      slot: 'memory',
    });
  }
  return step.one(itemOf(id));
};

function schemaOfAttributes(rows: JsonObject[]): JsonObject {
  const properties = rows.map(({ name, type, description }) => [
    fixed(name, ''),
    { type: type === 'date' ? 'string' : fixed(type, 'string'), description: fixed(description, '') },
  ]);
  const required = rows.filter((row) => row.required).map(({ name }) => fixed(name, ''));
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

const extractor: Translator = (step) => {
  step.each();
  const { text, schemaType, attributes, options } = step.parameters;
  const hasAttributes = fixed(schemaType, 'fromAttributes') === 'fromAttributes';
  const schema = hasAttributes
    ? schemaOfAttributes(rowsAt(attributes, 'attributes'))
    : schemaOf(step.parameters, step.version >= 1.2);
  const instructions = step.read.text(objectAt(options).systemPromptTemplate) || undefined;
  return step.one({
    output: `${step.ask('ai-extract', { text: step.read.text(text), schema, instructions }, attachedModel(step))}.data`,
  });
};

const classifier: Translator = (step) => {
  step.each();
  const { inputText, categories, options } = step.parameters;
  const { fallback, systemPromptTemplate } = optionsOf(
    options,
    'fallback',
    'systemPromptTemplate',
    'enableAutoFixing',
    'batching',
  );
  const labels = rowsAt(categories, 'categories').map(({ category, description }) => ({
    name: fixed(category, '').trim(),
    description: fixed(description, ''),
  }));
  const names = labels.map(({ name }) => name);
  const ports = [...names, 'other'];
  if (step.goesOn || new Set(ports.map((name) => name.toLowerCase())).size < ports.length || names.includes(''))
    throw lacks('going on after its errors, or of a category that is blank, repeated or named "other"');
  const instructions =
    step.read.text(systemPromptTemplate).replaceAll('{categories}', verbatim(names.join(', '))) || undefined;
  step.ask('ai-classify', { text: step.read.text(inputText), labels, instructions }, attachedModel(step));
  return (fallback === 'other' ? ports : names).map((port) => branch(step.at, port));
};

export const AI: Record<string, Translator> = {
  'lc.agent': agent,
  'lc.chainLlm': chain,
  'lc.informationExtractor': extractor,
  'lc.textClassifier': classifier,
};
