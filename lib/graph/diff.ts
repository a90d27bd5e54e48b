import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import { edgeKey } from './editing/edges';
import type { Catalogue } from './node';
import { DEFAULT_PORT, type WorkflowEdge, type WorkflowFile, type WorkflowNode } from './workflow';

/** A value that differs. One side is undefined if it was added or removed. */
export interface FieldChange {
  /** Labels from the outside in, such as `['Headers', 'accept']`. */
  place: string[];
  before: unknown;
  after: unknown;
}

export interface Change<Item> {
  /** A node's id, or an edge's key. */
  key: string;
  mark: 'added' | 'removed' | 'changed';
  item: Item;
  fields: FieldChange[];
}

export interface Diff {
  settings: FieldChange[];
  nodes: Change<WorkflowNode>[];
  edges: Change<WorkflowEdge>[];
}

interface Labelled {
  name: string;
  label: string;
  fields?: Labelled[];
}

const labelled = (labels: Record<string, string>): Labelled[] =>
  Object.entries(labels).map(([name, label]) => ({ name, label }));

const LABELS: Labelled[] = [
  ...labelled({
    name: 'Name',
    description: 'Description',
    activeAsTool: 'Offered to agents',
    budgetUsd: 'Budget in dollars',
    budgetTokens: 'Budget in tokens',
    type: 'Type',
    label: 'Label',
    parent: 'Inside',
    saveAs: 'Save as',
    readsRawText: 'Reads raw text',
  }),
  { name: 'retry', label: 'Retry', fields: labelled({ maxPasses: 'Most passes' }) },
  {
    name: 'onError',
    label: 'If this step fails',
    fields: labelled({ retries: 'Retries', then: 'Then', standIn: 'Stand-in' }),
  },
];

const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);
const sorted = (object: JsonObject) => Object.fromEntries(Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1)));

// These leave out what no run can tell apart. Whatever they do not name counts, so a new member is never overlooked.
const settingsOf = ({ format, nodes, edges, notes, agent, ...settings }: WorkflowFile) => sorted(settings);
const traitsOf = ({ id, config, position, pin, onError, ...traits }: WorkflowNode) =>
  sorted({ ...traits, onError: onError && sorted(onError) });

/** All that a version promises, as text. Two files need publishing one over the other exactly when this differs. */
export function substanceOf(file: WorkflowFile): string {
  return JSON.stringify([
    settingsOf(file),
    file.nodes.map((node) => [node.id, traitsOf(node), sorted(node.config)]),
    file.edges.map(({ port = DEFAULT_PORT, ...edge }) => sorted({ ...edge, port })),
  ]);
}

function compareMembers(before: JsonObject, after: JsonObject, known: Labelled[], place: string[] = []) {
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((name) => {
    const entry = known.find((candidate) => candidate.name === name);
    return compare(fieldOf(before, name), fieldOf(after, name), entry?.fields ?? [], [...place, entry?.label ?? name]);
  });
}

/** Entries that both lists end with are set aside, so that one put in or taken out does not shift the rest. */
function compareEntries(before: unknown[], after: unknown[], known: Labelled[], place: string[]) {
  let shared = 0;
  while (shared < Math.min(before.length, after.length) && same(before.at(-1 - shared), after.at(-1 - shared)))
    shared++;
  const [old, fresh] = [before.slice(0, before.length - shared), after.slice(0, after.length - shared)];
  return (old.length > fresh.length ? old : fresh).flatMap((_, index) => {
    const name = fieldOf(fresh[index] ?? old[index], 'name');
    return compare(old[index], fresh[index], known, [...place, typeof name === 'string' ? name : `Entry ${index + 1}`]);
  });
}

function compare(before: unknown, after: unknown, known: Labelled[], place: string[]): FieldChange[] {
  if (same(before, after)) return [];
  const [old, fresh] = [before, after].map((side) =>
    side === undefined && Array.isArray(before ?? after) ? [] : side,
  );
  let parts: FieldChange[] = [];
  if (Array.isArray(old) && Array.isArray(fresh)) parts = compareEntries(old, fresh, known, place);
  else if (isObject(old ?? {}) && isObject(fresh ?? {}))
    parts = compareMembers({ ...(old as JsonObject) }, { ...(fresh as JsonObject) }, known, place);
  return parts.length > 0 ? parts : [{ place, before, after }];
}

function changesOf<Item>(
  before: Item[],
  after: Item[],
  keyOf: (item: Item) => string,
  fieldsOf: (old: Item | undefined, fresh: Item | undefined) => FieldChange[],
): Change<Item>[] {
  const olds = new Map(before.map((item) => [keyOf(item), item]));
  const freshes = new Map(after.map((item) => [keyOf(item), item]));
  return [...new Map([...freshes, ...olds, ...freshes])].flatMap(([key, item]): Change<Item>[] => {
    const [old, fresh] = [olds.get(key), freshes.get(key)];
    const fields = fieldsOf(old, fresh);
    if (old && fresh) return fields.length > 0 ? [{ key, item, fields, mark: 'changed' }] : [];
    return [{ key, item, fields, mark: fresh ? 'added' : 'removed' }];
  });
}

/** Order decides which Message comes first, and which edge gives a node its input. */
function orderChange(label: string, before: string[], after: string[]): FieldChange[] {
  const [inBefore, inAfter] = [new Set(before), new Set(after)];
  const [old, fresh] = [before.filter((key) => inAfter.has(key)), after.filter((key) => inBefore.has(key))];
  return same(old, fresh) ? [] : [{ place: [label], before: old.join(', '), after: fresh.join(', ') }];
}

/** What differs between two files, down to the field. Positions and pinned outputs never do. */
export function diff(before: WorkflowFile, after: WorkflowFile, catalogue: Catalogue): Diff {
  function nodeFields(old: WorkflowNode | undefined, fresh: WorkflowNode | undefined): FieldChange[] {
    const traits = (node: WorkflowNode | undefined) =>
      node ? { ...traitsOf(node), type: old && fresh && node.type } : {};
    const fields = catalogue.get((fresh ?? old)?.type ?? '')?.fields ?? [];
    return [
      ...compareMembers(old?.config ?? {}, fresh?.config ?? {}, fields),
      ...compareMembers(traits(old), traits(fresh), LABELS),
    ];
  }
  const ids = ({ nodes }: WorkflowFile) => nodes.map(({ id }) => id);
  const keys = ({ edges }: WorkflowFile) => edges.map(edgeKey);
  return {
    settings: [
      ...compareMembers(settingsOf(before), settingsOf(after), LABELS),
      ...orderChange('Order of nodes', ids(before), ids(after)),
      ...orderChange('Order of edges', keys(before), keys(after)),
    ],
    nodes: changesOf(before.nodes, after.nodes, ({ id }) => id, nodeFields),
    edges: changesOf(before.edges, after.edges, edgeKey, (old, fresh) =>
      compareMembers({ retry: old?.retry }, { retry: fresh?.retry }, LABELS),
    ),
  };
}

/** The later file with what was removed put back, so that one canvas can show every change. */
export function withRemoved(after: WorkflowFile, { nodes, edges }: Diff): WorkflowFile {
  const removed = <Item>(changes: Change<Item>[]) =>
    changes.filter(({ mark }) => mark === 'removed').map(({ item }) => item);
  return { ...after, nodes: [...after.nodes, ...removed(nodes)], edges: [...after.edges, ...removed(edges)] };
}
