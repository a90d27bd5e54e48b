import { z } from 'zod';
import type { InnerNode } from '@/lib/graph/node';
import type { Finding } from '@/lib/graph/problems';
import { asText, isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { schemaField } from '@/lib/schema/field';

const name = z.string().regex(/^[\w-]{1,64}$/, 'Use up to 64 letters, digits, _ and -');
const values = z.record(z.string(), z.unknown());

const common = {
  sideEffect: z
    .enum(['write', 'read'])
    .optional()
    .describe('`write` has its calls approved. A tool that can write is one regardless.'),
  fixed: values.optional().describe('Arguments that the author sets. The model neither sees nor changes them.'),
  directOutput: z.boolean().optional().describe("Its result is the agent's reply."),
};
const described = { name, description: z.string().default(''), parameters: schemaField('Parameters').optional() };

const tool = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('function'),
    ...described,
    code: z.string(),
    timeoutSeconds: z.number().optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('node'),
    ...described,
    nodeType: z.string(),
    config: values.default({}),
    ...common,
  }),
  z.strictObject({
    type: z.literal('workflow'),
    workflow: z.string().min(1),
    name: name.optional(),
    description: z.string().optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('mcp'),
    url: z.string().optional(),
    bearer: z.string().optional(),
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    env: z.record(z.string(), z.string()).optional(),
    timeoutSeconds: z.number().optional(),
    only: z.array(z.string()).optional().describe("Which of the server's tools to offer. Without it, all."),
    ...common,
  }),
]);

export const toolList = z.array(tool).max(LIMITS.tools);
export type ToolConfig = z.output<typeof tool>;

/** All else in a tool is code, a schema, or the config of an inner node, whose templates see the model's arguments. */
export const isLiteralToolPart = ([, key]: string[]) => key !== undefined && key !== 'fixed' && key !== 'description';

/** A dot cannot occur in a tool's name, so these ids are taken by no other inner node. */
export const mcpNodeIds = (index: number) => ({ list: `mcp.${index + 1}.list`, call: `mcp.${index + 1}` });

/** The entries that are sound enough to compile. The field's own check reports the rest. */
function written(tools: unknown): [number, JsonObject][] {
  return [...(Array.isArray(tools) ? tools : []).entries()].filter((entry): entry is [number, JsonObject] =>
    isObject(entry[1]),
  );
}

function nodesOf(entry: JsonObject, index: number): Omit<InnerNode, 'field'>[] {
  const { type, name: id, code, nodeType, config, url, bearer, command, args, env, timeoutSeconds } = entry;
  if (type === 'mcp') {
    const server = { url, bearer, command, args, env, timeoutSeconds };
    const call = { tool: '{{ $json.tool }}', arguments: '{{ $json.arguments }}', readOnly: '{{ $json.readOnly }}' };
    const ids = mcpNodeIds(index);
    return [
      { id: ids.list, type, config: { ...server, operation: 'list' }, takenFrom: entry },
      { id: ids.call, type, config: { ...server, ...call } },
    ];
  }
  if (typeof id !== 'string') return [];
  if (type === 'function') return [{ id, type: 'code', config: { code, timeoutSeconds } }];
  return type === 'node' ? [{ id, type: asText(nodeType), config: isObject(config) ? config : {} }] : [];
}

/** Each tool but a workflow runs as a node inside the agent, with all that a step's journal gives. */
export function toolNodes(tools: unknown): InnerNode[] {
  return written(tools).flatMap(([index, entry]) => nodesOf(entry, index).map((node) => ({ ...node, field: 'tools' })));
}

export function toolWorkflows(tools: unknown): string[] {
  return written(tools).flatMap(([, { type, workflow }]) =>
    type === 'workflow' && typeof workflow === 'string' && workflow ? [workflow] : [],
  );
}

export function checkTools(tools: unknown): Finding[] {
  const invalid = (message: string) => ({ code: 'INVALID_PARAMETER', field: 'tools', message });
  if (!Array.isArray(tools) || !tools.every(isObject))
    return [invalid('Tools must be written out as a list. A template cannot supply one.')];
  const names = tools.slice(0, LIMITS.tools + 1).flatMap(({ name: id }) => (typeof id === 'string' ? id : []));
  return names.filter((id, index) => names.indexOf(id) !== index).map((id) => invalid(`Two tools are named "${id}".`));
}
