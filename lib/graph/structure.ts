import { isReservedWord } from '@/lib/expression';
import { LIMITS } from '@/lib/limits';
import type { Body, GraphNode } from './graph';
import { type Catalogue, type NodeDefinition, portsOf } from './node';
import type { Report } from './problems';
import { DEFAULT_PORT, type WorkflowFile, type WorkflowNode } from './workflow';

const BUILT_IN_NAMES = new Set(['begin', 'input', 'loop', 'state', 'sys']);

/** Whether expressions already give this name a meaning. */
export function isTakenName(name: string): boolean {
  return BUILT_IN_NAMES.has(name) || isReservedWord(name);
}

export interface Structure {
  /** By id, carriers included. Nodes of unknown types are left out. */
  nodes: Map<string, GraphNode>;
  body: Body;
  /** The workflow's body and those of its loops. */
  bodies: Body[];
  /** Start first, Manual Inject last, and otherwise in file order. */
  triggers: GraphNode[];
}

const emptyBody = (): Body => ({ nodes: [], roots: [], speakers: [] });

export function createNode(source: WorkflowNode, definition: NodeDefinition): GraphNode {
  const ports = portsOf(definition, source);
  return {
    id: source.id,
    source,
    definition,
    index: -1,
    depth: 0,
    parent: undefined,
    children: definition.role === 'loop' ? emptyBody() : undefined,
    incoming: [],
    outgoing: [],
    releases: [],
    cycles: [],
    ends: definition.role === 'output' || source.config.directOutput === true,
    ports: new Set(ports),
    firstPort: ports[0] ?? DEFAULT_PORT,
    standInPort: ports.at(-1) ?? DEFAULT_PORT,
    config: () => ({}),
    carriers: {},
    model: undefined,
    inner: new Map(),
    reach: { writes: false, calls: [] },
    readings: [],
    readsMemory: false,
  };
}

function checkNames({ id, source, definition }: GraphNode, report: Report): void {
  const isOwnName = id === 'begin' && definition.role === 'trigger';
  for (const name of [isOwnName ? undefined : id, source.saveAs]) {
    if (name !== undefined && isTakenName(name)) {
      report.add(id, {
        code: 'RESERVED_NAME',
        message: `"${name}" has its own meaning in expressions. Choose another name.`,
      });
    }
  }
}

/** The loop that a node sits in, if its chain of parents is sound. */
function placeInLoop(node: GraphNode, nodes: Structure['nodes'], report: Report): void {
  const chain: GraphNode[] = [];
  for (let id = node.source.parent; id !== undefined; ) {
    const parent = nodes.get(id);
    if (!parent?.children || node.definition.role === 'trigger' || node.definition.role === 'respond') {
      report.add(node.id, { code: 'INVALID_PARENT', message: `"${node.id}" cannot sit inside "${id}".` });
      return;
    }
    if (chain.push(parent) > LIMITS.loopDepth) {
      const message = `Loops nest at most ${LIMITS.loopDepth} deep, and none may sit inside itself.`;
      report.add(node.id, { code: 'NESTING_TOO_DEEP', message });
      return;
    }
    id = parent.source.parent;
  }
  node.parent = chain[0];
  node.depth = chain.length;
}

const isStart = ({ definition }: GraphNode) => definition.type === 'start';
const rankOf = (trigger: GraphNode) => (isStart(trigger) ? 0 : trigger.definition.channel ? 1 : 2);

function findTriggers(nodes: GraphNode[], report: Report): GraphNode[] {
  const triggers = nodes.filter(({ definition }) => definition.role === 'trigger');
  if (triggers.length === 0)
    report.add(undefined, { code: 'NO_START', message: 'Add a Start node or another trigger.' });
  for (const { id } of triggers.filter(isStart).slice(1))
    report.add(id, { code: 'SECOND_START', message: 'A workflow has one Start. Remove this one.' });
  for (const { id } of triggers.slice(LIMITS.triggers))
    report.add(id, { code: 'TOO_MANY_TRIGGERS', message: `A workflow has at most ${LIMITS.triggers} triggers.` });
  return triggers.sort((a, b) => rankOf(a) - rankOf(b));
}

/** Gives each node its definition and its place in a body. */
export function buildStructure(file: WorkflowFile, catalogue: Catalogue, report: Report): Structure {
  const nodes = new Map<string, GraphNode>();
  for (const source of file.nodes) {
    const definition = catalogue.get(source.type);
    if (nodes.has(source.id)) {
      report.add(source.id, { code: 'DUPLICATE_ID', message: `Two nodes have the id "${source.id}". Rename one.` });
    } else if (definition) {
      nodes.set(source.id, createNode(source, definition));
    } else {
      report.add(source.id, { code: 'UNKNOWN_NODE_TYPE', message: `There is no node type "${source.type}".` });
    }
  }

  const body = emptyBody();
  const bodies = [body];
  for (const node of nodes.values()) {
    checkNames(node, report);
    placeInLoop(node, nodes, report);
    if (!node.definition.carries) node.index = (node.parent?.children ?? body).nodes.push(node) - 1;
    if (node.children) bodies.push(node.children);
  }
  for (const { id, children } of nodes.values()) {
    if (children?.nodes.length === 0)
      report.add(id, { code: 'EMPTY_LOOP', message: 'Put at least one node inside this loop.' });
  }
  return { nodes, body, bodies, triggers: findTriggers([...nodes.values()], report) };
}
