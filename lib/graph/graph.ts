import type { JsonObject } from '@/lib/json';
import type { InputField } from './inputs';
import type { NodeDefinition } from './node';
import type { Slot, WorkflowFile, WorkflowNode } from './workflow';

/** A workflow that passed its checks, compiled for running. */
export interface Graph {
  file: WorkflowFile;
  body: Body;
  /** The first is the one that fires when a caller names none. */
  entries: Entry[];
  /** What a caller must, or may, put in the run's input, for that first one. */
  inputs: InputField[];
  credentials: string[];
  reach: Reach;
}

/** A trigger, by which a run may begin. */
export interface Entry {
  node: GraphNode;
  inputs: InputField[];
}

/** What a node or a workflow can do to the world, as far as is known before a run. */
export interface Reach {
  /** True also where it may call a workflow that is not known yet. */
  writes: boolean;
  /** The workflows that it calls, which may write in their turn. */
  calls: string[];
  /** It may call others too, which only a run will name. */
  callsUnnamed?: boolean;
}

/** One use of another node's output, or of one field of it. */
export interface Reading {
  source: GraphNode;
  member: string | undefined;
  /** The reader's field that holds the reference. */
  field: string;
}

/** The nodes of a workflow, or of one For each. */
export interface Body {
  nodes: GraphNode[];
  /** The nodes that begin it. */
  roots: GraphNode[];
  /** Its Message nodes and the loops that hold any, in the order of their blocks. */
  speakers: GraphNode[];
}

export interface GraphNode {
  id: string;
  source: WorkflowNode;
  definition: NodeDefinition;
  /** Its place in its body. */
  index: number;
  /** How many nodes it sits in: loops, and for an inner node its owner. */
  depth: number;
  parent: GraphNode | undefined;
  children: Body | undefined;
  /** In file order, without retry edges. */
  incoming: Link[];
  outgoing: Link[];
  /** The links that stop pending when this node is decided: its own, unless a cycle holds them until its last pass. */
  releases: Link[];
  /** The cycles whose retry edges leave this node. */
  cycles: Cycle[];
  /** It ends the run with its main value. */
  ends: boolean;
  ports: ReadonlySet<string>;
  /** A pin that names no port leaves by this one. */
  firstPort: string;
  /** A stand-in leaves by the last port, which is the cautious one: `false`, `default`, `timeout`. */
  standInPort: string;
  config: Resolve;
  carriers: Partial<Record<Slot, Resolve>>;
  /** The AI Model node that it calls through. */
  model: GraphNode | undefined;
  /** Its inner nodes by id, each a body of its own. */
  inner: Map<string, Body>;
  reach: Reach;
  readings: Reading[];
  /** Its expressions use `state.memory`, which must be loaded first. */
  readsMemory: boolean;
}

export interface Link {
  from: GraphNode;
  to: GraphNode;
  port: string;
}

/** A retry edge, with every node on a path from its target to its source. */
export interface Cycle extends Link {
  maxPasses: number;
  nodes: Set<GraphNode>;
}

/** Fills in a config's templates and validates the result. */
export type Resolve = (scope: Scope) => JsonObject;

/** What a step's expressions can see. */
export interface Scope {
  readonly input: unknown;
  /** The input of the workflow that the step belongs to. */
  readonly workflowInput: unknown;
  readonly loop: { item: unknown; index: number } | undefined;
  readonly memory?: unknown;
  /** The step that this one runs inside. */
  readonly owner?: Scope | undefined;
  readonly environment: Environment;
  outputOf(node: GraphNode): unknown;
}

export interface Environment {
  readonly runId: string;
  variable(name: string): unknown;
  credential(name: string): string;
}
