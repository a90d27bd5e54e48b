import { findJson } from '@/lib/ai';
import { compile } from '@/lib/graph/compile';
import { freshId, namesInUse } from '@/lib/graph/editing/names';
import { isRequired } from '@/lib/graph/inputs';
import { layOut } from '@/lib/graph/layout';
import { needsCarrier } from '@/lib/graph/node';
import { withoutPins } from '@/lib/graph/pins';
import { missingResources, type Resource } from '@/lib/graph/problems';
import type { WorkflowFile, WorkflowNode } from '@/lib/graph/workflow';
import { readWorkflow } from '@/lib/importers/millrace';
import { isObject, type JsonObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Resources } from './prompt';

export interface Setting {
  /** The default model as written, with its references unresolved. */
  model: JsonObject;
  resources: Resources;
  forAgent: boolean;
}

const isModel = ({ type }: WorkflowNode) => catalogue.get(type)?.carries === 'model';

/** Whatever models the draft names, each node that needs one gets the workspace's. */
function withModel(file: WorkflowFile, config: JsonObject): WorkflowFile {
  const named = new Set(file.nodes.filter(isModel).map(({ id }) => id));
  const wired = new Set(file.edges.filter(({ from }) => named.has(from)).map(({ to }) => to));
  const nodes = file.nodes.filter((node) => !isModel(node));
  const edges = file.edges.filter(({ from, to, slot }) => slot !== 'model' && !named.has(from) && !named.has(to));
  const users = nodes.filter((node) => {
    const definition = catalogue.get(node.type);
    return definition?.slots?.model && (wired.has(node.id) || needsCarrier(definition, 'model', node.config));
  });
  if (users.length === 0) return { ...file, nodes, edges };
  const id = freshId('model', namesInUse({ ...file, nodes }));
  return {
    ...file,
    nodes: [...nodes, { id, type: 'ai-model', config }],
    edges: [...edges, ...users.map((user) => ({ from: id, to: user.id, slot: 'model' as const }))],
  };
}

function faultsOf(file: WorkflowFile, { resources, forAgent }: Setting): string[] {
  const compiled = compile(file, catalogue);
  const workflow = resources.workflow.map(({ id }) => id);
  // The model is told of no file, so any that it names is made up.
  const names: Partial<Record<Resource['kind'], string[]>> = { ...resources, workflow, file: [] };
  const exists = ({ kind, name }: Resource) => names[kind]?.includes(name) ?? true;
  const faults = [...compiled.problems, ...missingResources(compiled.resources, exists)]
    .filter(({ blocking }) => blocking)
    .map(({ node, field, message }) => (node ? `Node "${node}"${field ? `, ${field}` : ''}: ${message}` : message));
  if (file.nodes.length < 2) faults.push('The workflow has no steps.');
  if (forAgent && compiled.inputs.some((input) => isRequired(input) && input.name !== 'message')) {
    faults.push('A chat gives only "message", so the start node can require no other variable.');
  }
  return faults;
}

/** A reply as a laid-out workflow that passes its checks, or else what is wrong with it. */
export function judge(reply: string, setting: Setting): { file?: WorkflowFile; faults: string[] } {
  const written = findJson(reply)?.value;
  if (!isObject(written)) return { faults: ['The answer is not one whole JSON object.'] };
  const { name, description, nodes, edges } = written;
  const read = readWorkflow({ format: 1, name: name || 'Untitled workflow', description, nodes, edges });
  if (!read.file) return { faults: read.faults.map(({ message }) => message) };
  const file = withModel(withoutPins(read.file), setting.model);
  const faults = faultsOf(file, setting);
  return faults.length > 0 ? { faults } : { file: layOut(file, catalogue), faults };
}
