import type { Body, Cycle, Environment, Graph, GraphNode, Link, Scope } from '@/lib/graph/graph';
import { stepAddress } from './address';
import type { Fault } from './fault';
import type { Budget, Limit } from './spending';

/** One call of a workflow: the run itself, or a sub-workflow within it. */
export interface Call {
  workflowId: string;
  graph: Graph;
  /** The id of the trigger that fired. */
  entry: string | undefined;
  input: unknown;
  /** How many calls lie around it. */
  depth: number;
  /** Its own budget and those of its callers. */
  limits: Limit[];
  environment: Environment;
}

/** How a frame ended well. */
export interface Ending {
  output: unknown;
  /** The node whose output that is, where it is a single node's whole output. */
  node?: GraphNode;
  messages?: string[] | undefined;
  /** A node's direct output cut the workflow short. */
  direct?: boolean;
}

/** Whoever began a frame, and hears how it ends. */
export interface FrameOwner {
  ended(frame: Frame, ending: Ending): void;
  failed(frame: Frame, fault: Fault): void;
}

/** A step that is ready, or under way. */
export class Task implements Scope {
  /** False once it has an outcome or is cancelled. */
  open = true;
  /** The loop passes and sub-workflows running inside it. */
  frames: Set<Frame> | undefined;
  /** Set by whoever runs it. */
  onCancel: (() => void) | undefined;
  memory: unknown;
  /** Bounds the run's total at every call that is made inside this step. */
  budget: Budget | undefined;

  constructor(
    readonly frame: Frame,
    readonly node: GraphNode,
    readonly address: string,
    readonly input: unknown,
  ) {}

  get workflowInput(): unknown {
    return this.frame.call.input;
  }

  get loop(): Scope['loop'] {
    return this.frame.loop;
  }

  get owner(): Task | undefined {
    return this.frame.holder;
  }

  get environment(): Environment {
    return this.frame.call.environment;
  }

  outputOf(node: GraphNode): unknown {
    let { frame } = this;
    for (let depth = this.node.depth; depth > node.depth && frame.outer; depth--) frame = frame.outer;
    return frame.stateOf(node).output;
  }
}

class NodeState {
  port: string | undefined;
  output: unknown;
  messages: string[] | undefined;
  task: Task | undefined;
  round = 1;

  constructor(public pending: number) {}
}

/** One pass through a body. It decides each node as its edges settle, at a cost in proportion to those edges. */
export class Frame {
  /** The step that it runs inside. */
  holder: Task | undefined;
  private readonly states: NodeState[];
  private undecided: number;
  private passes: Map<Cycle, number> | undefined;

  constructor(
    private readonly body: Body,
    readonly prefix: string,
    readonly call: Call,
    readonly owner: FrameOwner,
    private readonly onReady: (task: Task) => void,
    /** `$json` for the nodes that begin it. */
    private readonly input: unknown,
    /** For a loop's pass or an inner node: the frame around it, whose names it sees. */
    readonly outer?: Frame,
    readonly loop?: Scope['loop'],
  ) {
    this.states = body.nodes.map(({ incoming }) => new NodeState(incoming.length));
    this.undecided = body.nodes.length;
  }

  /** Of a workflow's triggers only the one that fired runs. */
  start(): void {
    for (const node of this.body.roots) {
      if (node.definition.role !== 'trigger' || node.id === this.call.entry) this.decide(node);
      else this.settle(node, undefined, undefined);
    }
  }

  get done(): boolean {
    return this.undecided === 0;
  }

  get openTasks(): Task[] {
    return this.states.flatMap(({ task }) => (task?.open ? [task] : []));
  }

  stateOf(node: GraphNode): NodeState {
    return this.states[node.index] as NodeState;
  }

  readonly isLive = ({ from, port }: Link): boolean => this.stateOf(from).port === port;

  /** Makes the node's task, or another for a further attempt. */
  schedule(node: GraphNode, input: unknown): void {
    const state = this.stateOf(node);
    state.task = new Task(this, node, stepAddress(this.prefix, node.id, state.round), input);
    this.onReady(state.task);
  }

  /** The cycle whose passes are used up, if leaving by this port then leads nowhere. */
  deadEnd(node: GraphNode, port: string): Cycle | undefined {
    const cycle = node.cycles.find((candidate) => candidate.port === port);
    return cycle && !this.mayRepeat(cycle) && !node.outgoing.some((link) => link.port === port) ? cycle : undefined;
  }

  settle(node: GraphNode, port: string | undefined, output: unknown, messages?: string[]): void {
    const state = this.stateOf(node);
    state.port = port;
    state.output = output;
    state.messages = messages;
    for (const cycle of node.cycles) {
      if (cycle.port !== port || !this.mayRepeat(cycle)) continue;
      this.rewind(cycle);
      return;
    }
    this.undecided--;
    for (const { to } of node.releases) if (--this.stateOf(to).pending === 0) this.decide(to);
  }

  /** The output of the node that ran and made no edge live; with several, an object keyed by id. */
  ending(): Ending {
    const { nodes, speakers } = this.body;
    const blocks = speakers.length > 0 ? speakers.flatMap((node) => this.stateOf(node).messages ?? []) : undefined;
    const messages = blocks?.length ? blocks : undefined;
    const ends = nodes.filter((node) => this.stateOf(node).port !== undefined && !node.outgoing.some(this.isLive));
    const [only] = ends;
    if (only && ends.length === 1) return { output: this.stateOf(only).output, node: only, messages };
    return { output: Object.fromEntries(ends.map((node) => [node.id, this.stateOf(node).output])), messages };
  }

  private decide(node: GraphNode): void {
    const live = node.incoming.find(this.isLive);
    if (live) this.schedule(node, this.stateOf(live.from).output);
    else if (node.incoming.length === 0) this.schedule(node, this.input);
    else this.settle(node, undefined, undefined);
  }

  private mayRepeat(cycle: Cycle): boolean {
    return (this.passes?.get(cycle) ?? 1) < cycle.maxPasses;
  }

  /** The retry edge's source keeps its output, which the next pass may read. */
  private rewind(cycle: Cycle): void {
    this.passes ??= new Map();
    const pass = (this.passes.get(cycle) ?? 1) + 1;
    for (const node of cycle.nodes) {
      const state = this.stateOf(node);
      state.round++;
      state.port = undefined;
      state.pending = node.incoming.filter(({ from }) => cycle.nodes.has(from)).length;
      if (node !== cycle.from) state.output = undefined;
      // Strictly smaller, so that two cycles over the same nodes cannot renew each other for good.
      for (const inner of node.cycles) if (inner.nodes.size < cycle.nodes.size) this.passes.delete(inner);
    }
    this.passes.set(cycle, pass);
    this.undecided += cycle.nodes.size - 1;
    this.decide(cycle.to);
  }
}
