import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { type Anchor, place } from '@/lib/graph/editing/adding';
import { connect, edgeKey, removeEdges, updateEdge } from '@/lib/graph/editing/edges';
import { freshId, namesInUse } from '@/lib/graph/editing/names';
import { findNode, removeNodes, updateNode } from '@/lib/graph/editing/nodes';
import { layOut, layOutMissing } from '@/lib/graph/layout';
import { needsCarrier } from '@/lib/graph/node';
import { REMOVED } from '@/lib/graph/secrets';
import { DEFAULT_PORT, type WorkflowFile, type WorkflowNode, workflowFile } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';

const { shape } = workflowFile;
const { id, type, label, parent, saveAs, onError } = shape.nodes.element.shape;
const edges = z.array(shape.edges.unwrap().element).max(LIMITS.edges);

const nodeChange = z.strictObject({
  id,
  type: type.optional().describe('Needed for a new node. Another type replaces the node and keeps its edges.'),
  config: z.record(z.string(), z.unknown()).optional().describe('Only the fields to set. Null removes a field.'),
  label: label.nullable(),
  parent: parent.nullable(),
  saveAs: saveAs.nullable(),
  onError: onError.nullable(),
});

/** What it does not name stays as it is, so a model never has to write back a secret or a position. */
export const draftEdit = z.strictObject({
  name: shape.name.optional(),
  description: shape.description.unwrap().optional(),
  removeNodes: z.array(z.string()).max(LIMITS.nodes).optional().describe('Ids. Their edges go with them.'),
  removeEdges: edges.optional(),
  setNodes: z.array(nodeChange).max(LIMITS.nodes).optional().describe('Adds nodes, or changes those with these ids.'),
  addEdges: edges.optional(),
});

const refuse = (message: string) => new MillraceError('INVALID_REQUEST', `${message} Nothing was changed.`);

const withoutNulls = (object: object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));

function setNode(file: WorkflowFile, change: z.output<typeof nodeChange>): WorkflowFile {
  const old = findNode(file, change.id);
  const type = change.type ?? old?.type;
  if (type === undefined) throw refuse(`There is no node "${change.id}". Give a type to add it.`);
  if (change.type && !catalogue.has(type)) throw refuse(`There is no node type "${type}". list_node_types names them.`);
  if (JSON.stringify(change).includes(REMOVED))
    throw refuse(`Node "${change.id}": ${REMOVED} stands for a hidden secret, so leave that field out.`);
  const kept = old?.type === type ? old : { position: old?.position, parent: old?.parent, config: {} };
  const node = withoutNulls({ ...kept, ...change, type, config: withoutNulls({ ...kept.config, ...change.config }) });
  const nodes = old ? file.nodes.map((other) => (other === old ? node : other)) : [...file.nodes, node];
  return { ...file, nodes: nodes as WorkflowNode[] };
}

/** Each node that needs a model and has none gets the file's first, or else the workspace's default. */
function withModels(file: WorkflowFile, config: JsonObject | null): WorkflowFile {
  const wanting = file.nodes.filter((node) => {
    const definition = catalogue.get(node.type);
    const isWired = file.edges.some(({ to, slot }) => to === node.id && slot === 'model');
    return definition && !definition.needsSpecialModel && !isWired && needsCarrier(definition, 'model', node.config);
  });
  const isSpecial = (id: string) => catalogue.get(findNode(file, id)?.type ?? '')?.needsSpecialModel;
  const own = file.nodes.find(
    (node) => node.type === 'ai-model' && !file.edges.some(({ from, to }) => from === node.id && isSpecial(to)),
  );
  const model = own ?? (config && { id: freshId('model', namesInUse(file)), type: 'ai-model', config });
  if (!model || wanting.length === 0) return file;
  const wires = wanting.map((node) => ({ from: model.id, to: node.id, slot: 'model' as const }));
  return { ...file, nodes: own ? file.nodes : [...file.nodes, model], edges: [...file.edges, ...wires] };
}

/** A new node goes where the Studio would put it: after what leads to it, or under what it serves. */
function besideNeighbour(file: WorkflowFile, node: WorkflowNode): WorkflowFile {
  if (node.position) return file;
  const edge = file.edges.find(({ from, to, slot }) => (slot ? from : to) === node.id);
  const neighbour = findNode(file, edge?.slot ? edge.to : edge?.from);
  if (!edge || !neighbour?.position) return file;
  const anchor: Anchor = edge.slot
    ? { kind: 'slot', node: neighbour.id, slot: edge.slot }
    : { kind: 'after', node: neighbour.id, port: edge.port ?? DEFAULT_PORT };
  const others = { ...file, nodes: file.nodes.filter(({ position }) => position) };
  return updateNode(file, node.id, { position: place(others, node, { anchor }, catalogue).nodes.at(-1)?.position });
}

/** Making the same edit twice gives what making it once does. */
export function edited(before: WorkflowFile, edit: z.output<typeof draftEdit>, model: JsonObject | null): WorkflowFile {
  const { name = before.name, description = before.description } = edit;
  let file = removeNodes({ ...before, name, description }, edit.removeNodes ?? []);
  file = removeEdges(file, new Set(edit.removeEdges?.map(edgeKey)));
  file = (edit.setNodes ?? []).reduce(setNode, file);
  for (const edge of edit.addEdges ?? []) {
    const missing = [edge.from, edge.to].find((end) => !findNode(file, end));
    if (missing) throw refuse(`An edge names "${missing}", and there is no such node.`);
    file = connect(file, edge);
    if (edge.retry) file = updateEdge(file, edgeKey(edge), { retry: edge.retry });
  }
  file = withModels(file, model);
  // A person's arrangement is kept, unless most of the workflow is new.
  const placed = file.nodes.filter(({ position }) => position).length;
  return placed * 2 > file.nodes.length
    ? layOutMissing(file.nodes.reduce(besideNeighbour, file), catalogue)
    : layOut(file, catalogue);
}
