import { Fault } from '@/lib/engine/fault';
import type { Reaching } from '@/lib/engine/question';
import { MillraceError } from '@/lib/errors';
import { isObject, type JsonObject } from '@/lib/json';
import { describeViolations, validateJson } from '@/lib/schema';
import type { Step } from '../../runner';
import type { ToolCall } from './definition';
import type { Tool } from './toolbox';

export interface ToolUse extends ToolCall {
  /** The result goes to the user as the agent's reply. */
  direct?: boolean;
  /** The call was a write that may or may not have arrived. */
  inDoubt?: boolean;
  /** A person changed the arguments. */
  edited?: boolean;
}

export interface Oversight extends Reaching {
  approval: 'off' | 'write' | 'all';
  timeoutSeconds: number | undefined;
  /** An earlier call of this tool is in doubt, so a further one could repeat a write. */
  afterDoubt: boolean;
}

const REFUSALS = {
  rejected: 'A person refused this call, and it was not made. Do not try it again.',
  timeout: 'Nobody approved this call in time, and it was not made.',
};

/** Errors of the tool itself. Any other, such as a cancellation or an outage, is the agent's own. */
function isToolFailure(error: unknown): error is MillraceError {
  return (
    error instanceof Fault ||
    (error instanceof MillraceError && ['UNKNOWN_RESOURCE', 'RECURSION_TOO_DEEP'].includes(error.code))
  );
}

function taken(args: JsonObject, { takes }: Tool): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([name]) => takes(name)));
}

function question(
  { name, inputSchema, fixed }: Tool,
  args: JsonObject,
  { approval: _, afterDoubt, ...asking }: Oversight,
) {
  const prompt = afterDoubt
    ? `The agent wants to call ${name} again, although its earlier call got no answer and may have taken effect.`
    : `The agent wants to call ${name}.`;
  return { kind: 'tool' as const, prompt, ...asking, tool: { name, arguments: args, fixed, schema: inputSchema } };
}

/** Checks the model's arguments, has a person approve them where that is due, and calls the tool. */
export async function useTool(
  key: string,
  tool: Tool,
  input: unknown,
  oversight: Oversight,
  step: Step,
): Promise<ToolUse> {
  const { name } = tool;
  if (!isObject(input))
    return { name, arguments: input, status: 'failed', result: 'The arguments must be a JSON object.' };
  let args = taken(input, tool);
  const violations = validateJson(tool.inputSchema, args);
  if (violations.length > 0) {
    return {
      name,
      arguments: args,
      status: 'failed',
      result: `The arguments are not valid. ${describeViolations(violations)}`,
    };
  }

  const { approval, afterDoubt } = oversight;
  const mustAsk =
    afterDoubt || approval === 'all' || (approval === 'write' && (await step.once(`${key}:writes`, tool.writes)));
  let edited = false;
  if (mustAsk) {
    const { status, values } = await step.ask(`${key}:approval`, question(tool, args, oversight));
    if (status !== 'approved') return { name, arguments: args, status, result: REFUSALS[status] };
    edited = JSON.stringify(values) !== JSON.stringify(args);
    args = taken(values, tool);
  }

  try {
    const { main, direct } = await tool.call(key, { ...args, ...tool.fixed });
    return { name, arguments: args, status: 'succeeded', result: main, edited, direct: direct || tool.directOutput };
  } catch (error) {
    if (!isToolFailure(error)) throw error;
    return {
      name,
      arguments: args,
      status: 'failed',
      result: error.message,
      edited,
      inDoubt: error.code === 'OUTCOME_UNKNOWN',
    };
  }
}
