import { type Renames, renameInExpression, renameInTemplate } from '@/lib/expression/rename';
import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import { compile } from '../compile';
import { type Field, withDefaults } from '../fields';
import type { Catalogue } from '../node';
import { visibleFrom } from '../references';
import { isTakenName } from '../structure';
import { IDENTIFIER, type WorkflowFile, type WorkflowNode } from '../workflow';

/** The Start variables and `saveAs` names, which a node of the same id would hide. */
function variableNames({ nodes }: WorkflowFile): unknown[] {
  return nodes.flatMap(({ saveAs, config: { variables } }) => [
    saveAs,
    ...(Array.isArray(variables) ? variables.map((row) => fieldOf(row, 'name')) : []),
  ]);
}

export function namesInUse(file: WorkflowFile): Set<unknown> {
  return new Set([...file.nodes.map(({ id }) => id), ...variableNames(file)]);
}

/** `wanted` if it is free, or else the same with the lowest free number. */
export function freshId(wanted: string, inUse: ReadonlySet<unknown>): string {
  const stem = wanted.replace(/_\d+$/, '').slice(0, 58);
  let id = wanted;
  for (let number = 2; inUse.has(id) || isTakenName(id); number++) id = `${stem}_${number}`;
  return id;
}

/** Why a text cannot name a node or a variable, if it cannot. */
export function nameFault(name: string): string | undefined {
  if (!IDENTIFIER.test(name)) return 'Use up to 64 letters, digits and _, and do not begin with a digit.';
  if (isTakenName(name)) return `"${name}" has its own meaning in expressions.`;
}

export function idFault(file: WorkflowFile, id: string): string | undefined {
  return nameFault(id) ?? (namesInUse(file).has(id) ? `Another node or variable is named "${id}".` : undefined);
}

/** The objects that hold the configs of inner nodes inside their owner's, each with the renamed config. */
type Inner = ReadonlyMap<unknown, JsonObject>;

function renameInValue(
  field: Field | undefined,
  value: unknown,
  renames: Renames,
  inner: Inner,
  path: string[] = [],
): unknown {
  const config = inner.get(value);
  if (!config && (field?.literal || field?.isLiteralPart?.(path))) return value;
  if (typeof value === 'string') return renameInTemplate(value, renames);
  const inPart = (part: unknown, key: string | number) =>
    renameInValue(field, part, renames, inner, [...path, `${key}`]);
  if (Array.isArray(value)) return value.map(inPart);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, fieldOf(config, key) ?? inPart(member, key)]),
  );
}

function renameInField(field: Field | undefined, value: unknown, renames: Renames, inner: Inner): unknown {
  if (field?.editor !== 'expression' || typeof value !== 'string') return renameInValue(field, value, renames, inner);
  // A field may be shorthand for an expression, as Router's is for a path into the state.
  const meaning = field.rewrite ?? ((source: string) => source);
  const wanted = renameInExpression(meaning(value), renames);
  const asStatePath = renameInExpression(`state.${value}`, renames).slice('state.'.length);
  return [renameInExpression(value, renames), asStatePath].find((source) => meaning(source) === wanted) ?? value;
}

function renameInConfig({ type, config }: WorkflowNode, catalogue: Catalogue, renames: Renames): JsonObject {
  const definition = catalogue.get(type);
  const nodes = definition?.inner?.(withDefaults(definition.fields, config)) ?? [];
  const inner = new Map(nodes.map((node) => [node.takenFrom ?? node.config, renameInConfig(node, catalogue, renames)]));
  const fieldNamed = (name: string) => definition?.fields.find((field) => field.name === name);
  return Object.fromEntries(
    Object.entries(config).map(([name, value]) => [name, renameInField(fieldNamed(name), value, renames, inner)]),
  );
}

/** Changes ids wherever they stand. `reads` says in which nodes' expressions the old ids mean these nodes. */
export function renameAll(
  file: WorkflowFile,
  renames: Renames,
  catalogue: Catalogue,
  reads: (node: WorkflowNode) => boolean = () => true,
): WorkflowFile {
  const renamed = (id: string) => renames.get(id) ?? id;
  const references = new Map([...renames].filter(([id]) => !isTakenName(id)));
  return {
    ...file,
    nodes: file.nodes.map((node) => ({
      ...node,
      id: renamed(node.id),
      parent: node.parent && renamed(node.parent),
      config: reads(node) ? renameInConfig(node, catalogue, references) : node.config,
    })),
    edges: file.edges.map((edge) => ({ ...edge, from: renamed(edge.from), to: renamed(edge.to) })),
  };
}

export function renameNode(file: WorkflowFile, from: string, to: string, catalogue: Catalogue): WorkflowFile {
  const renames = new Map([[from, to]]);
  if (!variableNames(file).includes(from)) return renameAll(file, renames, catalogue);
  // The name means the node only after it. Elsewhere it means the variable.
  const { structure } = compile(file, catalogue);
  return renameAll(file, renames, catalogue, ({ id }) => {
    const reader = structure.nodes.get(file.edges.find((edge) => edge.slot && edge.from === id)?.to ?? id);
    return reader !== undefined && visibleFrom(reader, structure).some((node) => node.id === from);
  });
}
