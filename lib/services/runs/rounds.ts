import type { ChatResult } from '@/lib/ai';
import type { Entry } from '@/lib/engine/entries';
import { addCharges, type Charge } from '@/lib/engine/spending';
import type { ToolUse } from '@/lib/nodes/ai/ai-agent/use-tool';
import type { RoundState, RoundView } from './schema';
import { toIso, toUsage } from './views';

/** The keys under which an AI Agent journals a model call, and a tool call of that round. */
const AGENT_KEY = /^(?:model:(\d+)|tool:(\d+)\.(\d+))$/;

/** What a step has been doing since it last journalled a call. */
interface Stretch {
  from: number;
  charge?: Charge | undefined;
}

/** Each agent's rounds. They are read from its journalled calls, so they show while it works, waits or has failed. */
export class Rounds {
  private readonly byStep = new Map<string, RoundView[]>();
  private readonly stretches = new Map<string, Stretch>();

  add(entry: Entry): void {
    const { address, time } = entry;
    const stretch = this.stretches.get(address);
    if (entry.kind === 'reserved') this.stretches.set(address, { ...stretch, from: time });
    if (entry.kind === 'settled' && stretch && entry.detail.charge)
      stretch.charge = addCharges(stretch.charge, entry.detail.charge);
    const [, round, ofRound, place] = (entry.kind === 'remembered' && AGENT_KEY.exec(entry.detail.key)) || [];
    if (!round && !ofRound) return;

    const { from = time, charge } = stretch ?? {};
    const timing = { startedAt: toIso(from), durationMs: time - from };
    const rounds = this.byStep.get(address) ?? [];
    this.byStep.set(address, rounds);
    this.stretches.set(address, { from: time });
    if (round) {
      const { model, reply: said, reasoning, toolCalls } = entry.output as ChatResult;
      const usage = charge ? toUsage(charge.inputTokens + charge.outputTokens, charge.costNanos) : null;
      const calls = toolCalls.map(({ name, input }) => ({ ...UNMADE, name, arguments: input }));
      rounds[Number(round) - 1] = { ...timing, model, usage, said, reasoning, calls };
    } else {
      const { name, status, arguments: args, result = null, edited = false } = entry.output as ToolUse;
      const calls = rounds[Number(ofRound) - 1]?.calls ?? [];
      calls[Number(place) - 1] = { ...timing, name, status, edited, arguments: args, result };
    }
  }

  viewOf(address: string): RoundView[] | undefined {
    return this.byStep.get(address);
  }

  stateOf(address: string): RoundState[] | undefined {
    return this.byStep.get(address)?.map(({ said: _said, reasoning: _reasoning, calls, ...round }) => ({
      ...round,
      calls: calls.map(({ arguments: _arguments, result: _result, ...call }) => call),
    }));
  }
}

const UNMADE = { status: null, edited: false, startedAt: null, durationMs: null, result: null };
