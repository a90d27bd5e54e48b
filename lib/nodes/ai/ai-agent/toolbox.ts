import type { McpTool } from '@/lib/ai/mcp/types';
import type { Result } from '@/lib/engine/call';
import { MillraceError } from '@/lib/errors';
import { isObject, type JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { inlineRefs, schemaOfInputs } from '@/lib/schema';
import type { Step, WorkflowTool } from '../../runner';
import { mcpNodeIds, type ToolConfig } from './tool-config';
import { safeName, toolNameOf, uniqueName } from './tool-names';

/** One thing that the model may call, whatever its kind. */
export interface Tool {
  name: string;
  description: string;
  /** Of the arguments that the model supplies: the fixed ones are left out. */
  inputSchema: JsonObject;
  fixed: JsonObject;
  /** Whether the model may supply an argument of this name. Any other is dropped. */
  takes(argument: string): boolean;
  directOutput: boolean;
  writes(): boolean | Promise<boolean>;
  call(key: string, args: JsonObject): Promise<Result>;
}

type Bare = Pick<Tool, 'name' | 'description' | 'writes' | 'call'> &
  Partial<Pick<Tool, 'takes'>> & { parameters: unknown };
type Options = Pick<ToolConfig, 'fixed' | 'sideEffect' | 'directOutput'>;

function shownSchema(parameters: unknown, fixed: JsonObject): JsonObject {
  const { properties, required, ...schema } = isObject(parameters) ? inlineRefs(parameters) : {};
  const isOpen = (name: unknown) => !Object.hasOwn(fixed, String(name));
  return {
    ...schema,
    type: 'object',
    properties: Object.fromEntries(
      Object.entries(isObject(properties) ? properties : {}).filter(([name]) => isOpen(name)),
    ),
    ...(Array.isArray(required) && { required: required.filter(isOpen) }),
  };
}

function dress(
  { parameters, writes, takes = () => true, ...bare }: Bare,
  { fixed = {}, sideEffect, directOutput = false }: Options,
): Tool {
  return {
    ...bare,
    fixed,
    takes: (argument) => takes(argument) && !Object.hasOwn(fixed, argument),
    directOutput,
    inputSchema: shownSchema(parameters, fixed),
    writes: () => sideEffect === 'write' || writes(),
  };
}

function fromWorkflow({ id, name, description, inputs }: WorkflowTool, step: Step): Bare {
  return {
    name: toolNameOf(name),
    description,
    parameters: schemaOfInputs(inputs),
    // A workflow trusts inputs that it does not declare, such as `sessionId` and `user_context`.
    takes: (argument) => inputs.some((input) => input.name === argument),
    writes: () => step.workflows.canWrite(id),
    call: (key, args) => step.callWorkflow(key, id, args),
  };
}

async function fromServer(config: ToolConfig & { type: 'mcp' }, index: number, step: Step): Promise<Tool[]> {
  const ids = mcpNodeIds(index);
  const { tools } = (await step.runInner('', ids.list, {})).output as { tools: McpTool[] };
  const missing = config.only?.find((name) => !tools.some((tool) => tool.name === name));
  if (missing !== undefined) throw new MillraceError('UNKNOWN_RESOURCE', `The MCP server has no tool "${missing}".`);
  return tools
    .filter(({ name }) => config.only?.includes(name) ?? true)
    .map(({ name, description, inputSchema, readOnly: annotated }) => {
      const readOnly = annotated && config.sideEffect !== 'write';
      const declared = isObject(inputSchema) ? inlineRefs(inputSchema).properties : undefined;
      // One entry stands for all the server's tools, so each gets only the fixed arguments that it takes.
      const fixed = Object.entries(config.fixed ?? {}).filter(
        ([argument]) => isObject(declared) && Object.hasOwn(declared, argument),
      );
      const call = (key: string, args: JsonObject) =>
        step.runInner(key, ids.call, { tool: name, arguments: args, readOnly });
      const bare = { name: safeName(name), description, parameters: inputSchema, writes: () => !readOnly, call };
      return dress(bare, { ...config, fixed: Object.fromEntries(fixed) });
    });
}

async function toolsOf(config: ToolConfig, index: number, step: Step): Promise<Tool[]> {
  if (config.type === 'mcp') return fromServer(config, index, step);
  if (config.type === 'workflow') {
    const bare = fromWorkflow(
      await step.once(`describe:${index}`, () => step.workflows.describe(config.workflow)),
      step,
    );
    return [
      dress({ ...bare, name: config.name ?? bare.name, description: config.description || bare.description }, config),
    ];
  }
  const { name, description, parameters } = config;
  const call = (key: string, args: JsonObject) => step.runInner(key, name, args);
  return [dress({ name, description, parameters, writes: () => step.innerCanWrite(name), call }, config)];
}

/** The agent's tools by name. What is looked up is journalled, so a resumed agent has the tools that it began with. */
export async function openToolbox(
  configs: ToolConfig[],
  useActiveWorkflows: boolean,
  step: Step,
): Promise<Map<string, Tool>> {
  const tools: Tool[] = [];
  for (const [index, config] of configs.entries()) tools.push(...(await toolsOf(config, index, step)));
  if (useActiveWorkflows) {
    // A listed workflow keeps its own settings, fixed arguments above all.
    const listed = new Set(configs.map((config) => config.type === 'workflow' && config.workflow));
    const active = await step.once('active', () => step.workflows.active());
    for (const workflow of active) if (!listed.has(workflow.id)) tools.push(dress(fromWorkflow(workflow, step), {}));
  }
  if (tools.length > LIMITS.tools) {
    throw new MillraceError(
      'TOO_MANY_TOOLS',
      `The agent has ${tools.length} tools, and may have ${LIMITS.tools}. Offer fewer.`,
    );
  }
  const taken = new Set<string>();
  return new Map(
    tools.map((tool) => ({ ...tool, name: uniqueName(tool.name, taken) })).map((tool) => [tool.name, tool]),
  );
}
