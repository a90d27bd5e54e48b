import type { Finish } from '@/lib/engine/entries';
import type { Task } from '@/lib/engine/frame';
import type { Answer, Question } from '@/lib/engine/question';
import type { Mock, Script, ScriptedApproval } from '@/lib/engine/script';
import { MillraceError } from '@/lib/errors';
import { acceptInput } from '@/lib/graph/inputs';
import type { JsonObject } from '@/lib/json';
import { safeName } from '@/lib/nodes/ai/ai-agent/tool-names';
import type { Execution } from '../execution';
import type { RunningStep } from '../running-step';
import { Replay } from './replay';
import { type Placed, shownConfig, standInOutput, writes } from './writes';

const STATUSES = { approve: 'approved', reject: 'rejected', timeout: 'timeout' } as const;

const byStep = <Line extends { step: string }>(lines: Line[]) => new Map(lines.map((line) => [line.step, line]));

function placed({ node, owner, frame: { call } }: Task): Placed {
  return { node, owner: owner && placed(owner), callee: call.depth > 0 ? call.workflowId : undefined };
}

/**
 * Stands between a scripted run and the world. Every step that is not pure passes `outcomeOf` before its runner,
 * at any depth, and the script is in the journal, so a crash or a resume changes nothing.
 */
export class Rehearsal {
  readonly replay: Replay | undefined;
  private readonly mocks: Map<string, Mock>;
  private readonly approvals: Map<string, ScriptedApproval>;

  constructor(execution: Execution, script: Script) {
    this.replay = script.replays === undefined ? undefined : new Replay(execution, script.replays);
    this.mocks = byStep(script.mocks);
    this.approvals = byStep(script.approvals);
  }

  /** What takes the place of the step's runner. Nothing for a step that may run. */
  async outcomeOf(step: RunningStep, config: JsonObject): Promise<(Finish & { output: unknown }) | undefined> {
    const { task } = step;
    const recorded = await this.replay?.resultFor(task);
    if (recorded) return { origin: 'reused', output: recorded.output, port: recorded.port, notes: recorded.notes };

    const isWrite = writes(placed(task), config);
    // A replay's mocks are all of writes, and the draft may have made a read of one.
    const mock = isWrite || !this.replay ? this.mockOf(task, config) : undefined;
    if (!mock && !isWrite) return undefined;
    step.note({ notSent: shownConfig(task.node, config) });
    if (mock?.error) throw new MillraceError(mock.error.code, mock.error.message);
    const output = mock?.output === undefined ? step.masked(standInOutput(task.node.definition, config)) : mock.output;
    return { origin: 'mocked', output, port: mock?.port ?? task.node.firstPort, notes: step.notes };
  }

  /** One inner node makes the calls of all an MCP server's tools, so those go by the name in its config. */
  private mockOf({ address, node }: Task, { tool }: JsonObject): Mock | undefined {
    const served = node.id.startsWith('mcp.') && typeof tool === 'string' ? this.mocks.get(safeName(tool)) : undefined;
    return this.mocks.get(address) ?? served ?? this.mocks.get(node.id);
  }

  /** `key` is the question's within its step. */
  answer({ address, node }: Task, key: string, { tool, fields = [] }: Question): Answer {
    const names = [`${address}[${key}]`, tool?.name, address, node.id, '*'];
    const line = names.map((name) => name && this.approvals.get(name)).find(Boolean);
    if (!line) {
      const message = `It asks a person, and nobody is asked in a test. Script a decision for "${tool?.name ?? node.id}".`;
      throw new MillraceError('UNSCRIPTED_APPROVAL', message);
    }
    const { decision, values = {} } = line;
    if (decision !== 'approve') return { status: STATUSES[decision], values };
    const approved = tool ? { ...tool.arguments, ...values } : acceptInput(fields, values);
    return { status: 'approved', values: approved as JsonObject };
  }
}
