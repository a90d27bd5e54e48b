import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { isObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { directOutput } from '../../direct-output';
import { citation } from '../../knowledge/citations';
import { knowledgeTools } from '../../knowledge/search/tool';
import { reachingFields } from '../../people/reaching';
import { checkMemory, DEFAULT_SESSION_KEY, memoryFields } from '../agent-memory/definition';
import { budgetFields } from '../budget';
import { checkTools, isLiteralToolPart, toolList, toolNodes, toolWorkflows } from './tool-config';

const toolCall = z.object({
  name: z.string(),
  arguments: z.unknown(),
  status: z.enum(['succeeded', 'failed', 'rejected', 'timeout']),
  result: z.unknown(),
});

export type ToolCall = z.output<typeof toolCall>;

/** An entry that is still empty is the fault of Knowledge, and is reported there. */
const withKnowledge = (tools: unknown, stores: unknown) =>
  Array.isArray(tools) ? [...tools, ...knowledgeTools(Array.isArray(stores) && stores.filter(Boolean))] : tools;

export const aiAgent = defineNode({
  type: 'ai-agent',
  title: 'AI Agent',
  summary: 'Answers a message, using tools and memory as it sees fit.',
  synonyms: 'llm assistant tools',
  category: 'ai',
  icon: 'bot',
  effect: 'composed',
  slots: { model: 'required', memory: 'optional' },
  config: z.object({
    message: field.longText('Message').default('{{ begin.text }}'),
    system: field.longText('Instructions', { help: 'Who the agent is, and what it is for.' }).optional(),
    rules: field.list('Rules', { help: 'Added to the instructions, one to a line.' }).default([]),
    tools: field.custom('Tools', 'tools', toolList, { isLiteralPart: isLiteralToolPart }).default([]),
    knowledge: field
      .custom('Knowledge', 'stores', z.array(z.string().min(1, 'Choose a store, or remove this entry')), {
        literal: true,
        help: 'The stores that the agent may search, by name.',
      })
      .default([]),
    useActiveWorkflows: field
      .toggle('Offer all active workflows', {
        literal: true,
        help: 'Each published workflow with a description, unless it is switched off as a tool.',
      })
      .default(false),
    approval: field
      .choice('Ask a person before', ['write', 'all', 'off'], {
        titles: { write: 'Tools that can change something', all: 'Every tool', off: 'No tool' },
        help: 'The person sees the arguments, and may change them.',
      })
      .default('write'),
    approvalTimeoutSeconds: field
      .number('Time limit for approval', {
        min: 0,
        max: LIMITS.pauseSeconds,
        unit: 'seconds',
        advanced: true,
        help: 'When it passes, the call is refused.',
      })
      .optional(),
    ...reachingFields(({ approval }) => approval !== 'off'),
    maxIterations: field.integer('Most model calls', { min: 1, max: LIMITS.agentRounds, advanced: true }).default(10),
    memory: field
      .group('Memory', memoryFields, {
        initial: { sessionKey: DEFAULT_SESSION_KEY },
        help: 'Used when no Agent Memory is wired in.',
      })
      .optional(),
    ...budgetFields,
    directOutput,
  }),
  output: z.object({
    reply: z.string(),
    toolCalls: z.array(toolCall),
    citations: z.array(citation).optional(),
    finishReason: z.string(),
    usage: z.unknown(),
  }),
  main: 'reply',
  essentials: ({ tools }) =>
    Array.isArray(tools) ? tools.map((tool) => (isObject(tool) ? (tool.name ?? tool.type) : '')).join(', ') : '',
  check: ({ tools, knowledge, memory }) => [
    ...checkTools(withKnowledge(tools, knowledge)),
    ...(isObject(memory) ? checkMemory(memory, 'memory') : []),
  ],
  inner: ({ tools, knowledge }) => toolNodes(withKnowledge(tools, knowledge)),
  calls: ({ tools, useActiveWorkflows }) => ({
    field: 'tools',
    workflows: toolWorkflows(tools),
    others: useActiveWorkflows === true,
  }),
});
