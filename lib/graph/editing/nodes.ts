import { isBlank } from '../fields';
import { type Catalogue, portsOf } from '../node';
import { DEFAULT_PORT, ERROR_PORT, type ErrorPolicy, type WorkflowFile, type WorkflowNode } from '../workflow';
import { withContents } from './geometry';

export function findNode(file: WorkflowFile, id: string | undefined): WorkflowNode | undefined {
  return file.nodes.find((node) => node.id === id);
}

export function updateNode(file: WorkflowFile, id: string, change: Partial<WorkflowNode>): WorkflowFile {
  return { ...file, nodes: file.nodes.map((node) => (node.id === id ? { ...node, ...change } : node)) };
}

/** Removes nodes with their edges, and loops with what is inside them. */
export function removeNodes(file: WorkflowFile, ids: Iterable<string>): WorkflowFile {
  const gone = withContents(file, ids);
  return {
    ...file,
    nodes: file.nodes.filter(({ id }) => !gone.has(id)),
    edges: file.edges.filter(({ from, to }) => !gone.has(from) && !gone.has(to)),
  };
}

/** When one port has gone and one has come, as when a Switch's case is retyped, the edges move to the new one. */
function followPort(file: WorkflowFile, id: string, before: string[], after: string[]): WorkflowFile {
  const [port, ...alsoNew] = after.filter((name) => !before.includes(name));
  const stranded = file.edges.filter((edge) => edge.from === id && !after.includes(edge.port ?? DEFAULT_PORT));
  if (port === undefined || alsoNew.length > 0 || new Set(stranded.map((edge) => edge.port)).size !== 1) return file;
  return { ...file, edges: file.edges.map((edge) => (stranded.includes(edge) ? { ...edge, port } : edge)) };
}

/** Sets one parameter. A blank value takes it out of the config, so that its default applies. */
export function setParameter(
  file: WorkflowFile,
  id: string,
  name: string,
  value: unknown,
  catalogue: Catalogue,
): WorkflowFile {
  const node = findNode(file, id);
  const definition = node && catalogue.get(node.type);
  if (!node || !definition) return file;
  const field = definition.fields.find((entry) => entry.name === name);
  const config = { ...node.config, [name]: value };
  if (field ? isBlank(field, value) : value === undefined) delete config[name];
  const [before, after] = [portsOf(definition, node), portsOf(definition, { ...node, config })];
  return followPort(updateNode(file, id, { config }), id, before, after);
}

/** Keeps only what differs from failing at once. Edges from the error port go when the port does. */
export function setErrorPolicy(file: WorkflowFile, id: string, { retries, then, standIn }: ErrorPolicy): WorkflowFile {
  const policy: ErrorPolicy = {
    ...(retries ? { retries } : {}),
    ...(then && then !== 'fail' && { then }),
    ...(then === 'stand-in' && standIn !== undefined && { standIn }),
  };
  const losesPort = findNode(file, id)?.onError?.then === 'route' && then !== 'route';
  const edges = losesPort ? file.edges.filter(({ from, port }) => from !== id || port !== ERROR_PORT) : file.edges;
  return updateNode({ ...file, edges }, id, { onError: Object.keys(policy).length > 0 ? policy : undefined });
}
