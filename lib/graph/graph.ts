import type { JsonObject } from '@/lib/json';
import type { InputField } from './inputs';
import type { NodeDefinition } from './node';
import type { Slot, WorkflowFile, WorkflowNode } from './workflow';

/** A workflow that passed its checks, compiled for running. */
export interface Graph {
  file: WorkflowFile;
  body: Body;
  /** What a caller must, or may, put in the run's input. */
  inputs: InputField[];
  credentials: string[];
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
  /** How many loops it sits in. */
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
  /** A stand-in leaves by the last port, which is the cautious one: `false`, `default`, `timeout`. */
  standInPort: string;
  config: Resolve;
  carriers: Partial<Record<Slot, Resolve>>;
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
  readonly environment: Environment;
  outputOf(node: GraphNode): unknown;
}

export interface Environment {
  readonly runId: string;
  variable(name: string): unknown;
  credential(name: string): string;
}
