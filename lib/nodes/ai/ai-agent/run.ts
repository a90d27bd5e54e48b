import type { ChatResult, Message } from '@/lib/ai';
import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { asText } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { citationsIn } from '../../knowledge/citations';
import { knowledgeTools } from '../../knowledge/search/tool';
import { reachingOf } from '../../people/reaching';
import { implement, type Step } from '../../runner';
import { agentMemory } from '../agent-memory/definition';
import { askModel } from '../ask-model';
import { aiAgent } from './definition';
import { Recall } from './recall';
import { openToolbox, type Tool } from './toolbox';
import { type ToolUse, useTool } from './use-tool';

type Config = ConfigOf<typeof aiAgent>;
type Requested = ChatResult['toolCalls'][number];

const CUT_OFF = 'Your reply reached its length limit in the middle of this call, so it was not made.';

const say = (role: 'user' | 'assistant', text: string): Message => ({ role, content: [{ type: 'text', text }] });

function instructions({ system, rules }: Config): string | undefined {
  const listed = rules.filter(Boolean).map((rule) => `- ${rule}`);
  return [system, listed.length > 0 && ['Rules:', ...listed].join('\n')].filter(Boolean).join('\n\n') || undefined;
}

function resultPart({ id, name }: Requested, { status, result, edited, arguments: args }: ToolUse) {
  const preface = edited ? `A person changed the arguments to ${asText(args)}.\n` : '';
  const output = {
    type: status === 'succeeded' ? ('text' as const) : ('error-text' as const),
    value: preface + asText(result),
  };
  return { type: 'tool-result' as const, toolCallId: id, toolName: name, output };
}

function withinLimit(result: ChatResult): ChatResult {
  const { length } = result.toolCalls;
  if (length <= LIMITS.toolCallsPerReply) return result;
  const message = `The model asked for ${length} tool calls in one reply, and may ask for ${LIMITS.toolCallsPerReply}. Narrow its task.`;
  throw new MillraceError('TOO_MANY_TOOL_CALLS', message);
}

function totalUsage(rounds: ChatResult[]): ChatResult['usage'] {
  const sum = (name: keyof ChatResult['usage']) =>
    rounds.reduce((total, { usage }) => total + (usage[name] ?? Number.NaN), 0);
  const costUsd = Math.round(sum('costUsd') * 1e9) / 1e9;
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    totalTokens: sum('totalTokens'),
    costUsd: Number.isNaN(costUsd) ? null : costUsd,
  };
}

/** One turn: from the user's message, through rounds of model and tool calls, to the reply. Each call is journalled. */
class Turn {
  readonly messages: Message[];
  private readonly rounds: ChatResult[] = [];
  private readonly uses: ToolUse[] = [];

  constructor(
    private readonly config: Config,
    private readonly step: Step,
    private readonly tools: Map<string, Tool>,
  ) {
    this.messages = [say('user', config.message)];
  }

  async take(recall: Recall) {
    const { config, step, messages } = this;
    const system = instructions(config);
    const tools = [...this.tools.values()].map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    const ask = async (earlier: Message[]) =>
      withinLimit(await askModel(step, { system, messages: [...earlier, ...messages], tools }, config));
    step.restartReply(tools.length > 0);
    for (let round = 1; ; round++) {
      const result = await step.once(`model:${round}`, async () => this.endParagraph(await recall.fitted(ask)));
      this.rounds.push(result);
      const isLast = result.toolCalls.length === 0;
      // Providers refuse a history with an empty message, so one in memory would fail every later turn.
      if (!isLast || result.reply.trim() !== '') messages.push(result.message);
      if (isLast) return this.output(result.reply, result.finishReason);
      if (round >= config.maxIterations) {
        throw new MillraceError(
          'MAX_ITERATIONS',
          `The agent still wanted tools after ${round} model calls. Raise "Most model calls", or narrow its task.`,
        );
      }

      const direct = await this.useTools(round, result);
      if (direct !== undefined) {
        if (direct.trim() !== '') messages.push(say('assistant', direct));
        if (step.listening) step.stream('reply', direct);
        return this.output(direct, 'direct-output');
      }
    }
  }

  /** Keeps what a round said on the way to its tools apart from what the next one streams. */
  private endParagraph(result: ChatResult): ChatResult {
    if (result.toolCalls.length === 0) return result;
    if (result.reply.trim() !== '' && this.step.listening) this.step.stream('reply', '\n\n');
    this.step.restartReply(true);
    return result;
  }

  /** One after another, in the model's order, since a later write may count on an earlier one. Gives any direct output. */
  private async useTools(round: number, { toolCalls, finishReason }: ChatResult): Promise<string | undefined> {
    const parts = [];
    const direct: string[] = [];
    for (const [index, request] of toolCalls.entries()) {
      const key = `${round}.${index + 1}`;
      const cutOff = finishReason === 'length' && index === toolCalls.length - 1;
      const use = await this.step.once(`tool:${key}`, () => this.use(key, request, cutOff));
      this.uses.push(use);
      parts.push(resultPart(request, use));
      if (use.direct) direct.push(asText(use.result));
    }
    this.messages.push({ role: 'tool', content: parts });
    return direct.length > 0 ? direct.join('\n\n') : undefined;
  }

  private use(key: string, { name, input }: Requested, cutOff: boolean): ToolUse | Promise<ToolUse> {
    const tool = this.tools.get(name);
    if (!tool) return { name, arguments: input, status: 'failed', result: `There is no tool "${name}".` };
    if (cutOff) return { name, arguments: input, status: 'failed', result: CUT_OFF };
    const { approval, approvalTimeoutSeconds: timeoutSeconds } = this.config;
    const afterDoubt = this.uses.some((earlier) => earlier.inDoubt && earlier.name === name);
    return useTool(key, tool, input, { approval, timeoutSeconds, afterDoubt, ...reachingOf(this.config) }, this.step);
  }

  get toolCalls() {
    return this.uses.map(({ name, arguments: args, status, result }) => ({ name, arguments: args, status, result }));
  }

  private output(reply: string, finishReason: string) {
    this.step.note({
      rounds: this.rounds.map(({ reply: said, toolCalls, usage, model }) => ({
        model,
        said,
        tools: toolCalls.map(({ name }) => name),
        usage,
      })),
    });
    const citations = citationsIn(this.uses.map(({ result }) => result));
    const usage = totalUsage(this.rounds);
    return { reply, toolCalls: this.toolCalls, ...(citations.length > 0 && { citations }), finishReason, usage };
  }
}

export const runAiAgent = implement(aiAgent, async (config, step) => {
  step.passOnBudget(config);
  const spec = step.carrier(agentMemory) ?? config.memory;
  const memory = spec && (await step.openTurn(spec));
  let turn: Turn | undefined;
  try {
    const tools = [...config.tools, ...knowledgeTools(config.knowledge)];
    turn = new Turn(config, step, await openToolbox(tools, config.useActiveWorkflows, step));
    const remembered = memory?.earlier ?? [];
    const given = remembered.length === 0 ? step.givenHistory() : [];
    const output = await turn.take(new Recall([...remembered, ...given], step));
    memory?.keep([...given, ...turn.messages]);
    return output;
  } catch (error) {
    memory?.drop();
    step.note({ toolCalls: turn?.toolCalls ?? [] });
    throw error;
  }
});
