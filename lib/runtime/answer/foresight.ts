import { randomUUID } from 'node:crypto';
import type { Task } from '@/lib/engine/frame';
import { MillraceError } from '@/lib/errors';
import type { GraphNode, Scope } from '@/lib/graph/graph';
import { mainValue, type NodeDefinition } from '@/lib/graph/node';
import { DEFAULT_PORT } from '@/lib/graph/workflow';
import { asText, type JsonObject } from '@/lib/json';
import { callAgent } from '@/lib/nodes/logic/call-agent/definition';
import { message } from '@/lib/nodes/output/message/definition';
import { output } from '@/lib/nodes/output/output/definition';
import { set } from '@/lib/nodes/processing/set/definition';

/** Stands for the reply that is yet to be written. JSON escapes its first character, so it is lost where a reply would change. */
const MARK = `\0${randomUUID()}`;

/** The nodes that only hand values on, each with the output that its config gives. */
const RELAYS = new Map<NodeDefinition, (config: JsonObject) => unknown>([
  [message, ({ text }) => ({ text })],
  [output, ({ value }) => value],
  [set, ({ values }) => values],
]);

const PATH = String.raw`[\w$]+(?:\??\.(?!length\b)[\w$]+)*`;
/** An expression that picks a value and cannot look into it. */
const PICK = new RegExp(String.raw`\{\{\s*${PATH}(?:\s*\?\?\s*(?:${PATH}|\\"\\"|''))*\s*\}\}`, 'g');
const onlyPicks = ({ source }: GraphNode) => !JSON.stringify(source.config).replace(PICK, '').includes('{{');

/** What becomes of a node. One that is skipped has no port. */
interface Fate {
  port?: string | undefined;
  output?: unknown;
  messages?: string[] | undefined;
}

const canOverrule = (node: GraphNode): boolean =>
  node.ends ||
  node.cycles.length > 0 ||
  node.definition.shields !== undefined ||
  (node.children?.nodes.some(canOverrule) ?? false);

/** Plays out the rest of a frame, as far as it is certain, supposing that one step replies with the mark. */
class Foresight {
  private readonly fates = new Map<GraphNode, Fate | undefined>();

  constructor(private readonly task: Task) {}

  /** The frame's answer by the planner's rules, or as much of its beginning as is certain. */
  answer(): unknown {
    const { nodes, speakers } = this.task.frame.call.graph.body;
    const open = nodes.filter((node) => !this.fateOf(node));
    if (open.some(canOverrule)) return undefined;

    const sure = nodes.filter((node) => this.fateOf(node)?.port !== undefined);
    const enders = sure.filter((node) => node.ends && this.fateOf(node)?.port === DEFAULT_PORT);
    if (enders.length > 0) return this.mainOfOnly(enders);

    const firstOpen = speakers.findIndex((node) => !this.fateOf(node));
    const blocks = speakers
      .slice(0, firstOpen < 0 ? undefined : firstOpen)
      .flatMap((node) => this.fateOf(node)?.messages ?? []);
    if (blocks.length > 0) return blocks.join('\n\n');
    if (open.length > 0) return undefined;
    return this.mainOfOnly(sure.filter((node) => !node.outgoing.some(({ port }) => port === this.fateOf(node)?.port)));
  }

  private mainOfOnly([only, another]: GraphNode[]): unknown {
    return only && !another ? mainValue(only.definition, this.fateOf(only)?.output) : undefined;
  }

  /** Undefined where only running the node can tell. */
  private fateOf(node: GraphNode): Fate | undefined {
    if (!this.fates.has(node)) this.fates.set(node, this.foresee(node));
    return this.fates.get(node);
  }

  private foresee(node: GraphNode): Fate | undefined {
    const state = this.task.frame.stateOf(node);
    if (node === this.task.node)
      return node.cycles.length > 0 ? undefined : { port: DEFAULT_PORT, output: { reply: MARK } };
    if (state.task?.open) return node.incoming.length > 0 ? this.relay(node, state.task.input) : undefined;
    if (state.pending === 0) return state;
    if (node.incoming.some(({ from }) => !this.fateOf(from))) return undefined;
    // Nothing runs after a node that has ended the run.
    if (node.incoming.some(({ from }) => from.ends && this.fateOf(from)?.port === DEFAULT_PORT)) return {};
    const live = node.incoming.find(({ from, port }) => this.fateOf(from)?.port === port);
    return live ? this.relay(node, this.fateOf(live.from)?.output) : {};
  }

  private relay(node: GraphNode, input: unknown): Fate | undefined {
    const outputOf = RELAYS.get(node.definition);
    if (!outputOf || node.source.pin || node.cycles.length > 0 || node.readsMemory || !onlyPicks(node))
      return undefined;
    const { workflowInput, environment } = this.task;
    const scope: Scope = {
      input,
      workflowInput,
      environment,
      loop: undefined,
      outputOf: (source) => this.fateOf(source)?.output,
    };
    try {
      const result = outputOf(node.config(scope));
      const messages = node.definition === message ? [asText(mainValue(message, result))] : undefined;
      return { port: DEFAULT_PORT, output: result, messages };
    } catch (error) {
      if (error instanceof MillraceError) return undefined;
      throw error;
    }
  }
}

/**
 * What stands before this step's reply in the run's answer. Undefined unless, should the step and the run succeed,
 * the reply is certain to stand there unchanged, with no Guardrail still to have its say.
 */
export function leadOf(task: Task): string | undefined {
  const { node, frame, owner } = task;
  // A reply in JSON is cut out of what the model wrote.
  if (node.definition.main !== 'reply' || node.source.config.json || frame.outer) return undefined;
  const outer = owner ? (owner.node.definition === callAgent ? leadOf(owner) : undefined) : '';
  if (outer === undefined) return undefined;
  const answer = new Foresight(task).answer();
  const at = typeof answer === 'string' ? answer.indexOf(MARK) : -1;
  return at < 0 ? undefined : outer + String(answer).slice(0, at);
}
