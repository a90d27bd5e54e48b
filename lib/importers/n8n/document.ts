import { z } from 'zod';
import { fieldOf } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { damaged, shaped } from '../format';

const members = z.record(z.string(), z.unknown());

const node = z.object({
  name: z.string(),
  type: z.string(),
  typeVersion: z.number().default(1),
  parameters: members.default({}),
  credentials: members.nullish(),
  notes: z.unknown().optional(),
  disabled: z.boolean().nullish(),
  onError: z.string().nullish(),
  continueOnFail: z.boolean().nullish(),
  retryOnFail: z.boolean().nullish(),
  maxTries: z.number().nullish(),
  waitBetweenTries: z.number().nullish(),
  executeOnce: z.boolean().nullish(),
  alwaysOutputData: z.boolean().nullish(),
});
const outlet = z.array(z.object({ node: z.string(), index: z.int().min(0).max(100).default(0) })).nullable();
const workflow = z.object({
  name: z.string().nullish(),
  nodes: z
    .array(node)
    .min(1, 'There are no nodes')
    .max(LIMITS.nodes + LIMITS.notes, `A workflow may have ${LIMITS.nodes} nodes`),
  connections: z.record(z.string(), z.record(z.string(), z.array(outlet).max(100))),
  pinData: z.unknown().optional(),
  settings: z
    .object({
      timezone: z.string().nullish(),
      errorWorkflow: z.unknown().optional(),
      executionOrder: z.unknown().optional(),
      executionTimeout: z.unknown().optional(),
    })
    .nullish(),
});

export interface Wire {
  from: SourceNode;
  output: number;
  to: SourceNode;
  input: number;
  /** `main` carries items. The others, such as `ai_tool`, attach a sub-node. */
  kind: string;
}

export interface SourceNode extends z.output<typeof node> {
  /** Its type as the manual writes it: `set`, or `lc.agent`. */
  kind: string;
  incoming: Wire[];
  outgoing: Wire[];
}

export type Source = ReturnType<typeof readSource>;

/** n8n's command line exports a list, and its template library wraps a workflow. */
function unwrapped(document: unknown): unknown {
  const first = Array.isArray(document) ? document[0] : document;
  return fieldOf(first, 'workflow') ?? first;
}

export function isSource(document: unknown): boolean {
  const written = unwrapped(document);
  const nodes = fieldOf(written, 'nodes');
  if (fieldOf(written, 'connections') !== undefined) return true;
  return Array.isArray(nodes) && nodes.some((one) => String(fieldOf(one, 'type')).includes('n8n-nodes-'));
}

export function readSource(document: unknown) {
  if (Array.isArray(document) && document.length > 1)
    throw damaged(`The file holds ${document.length} workflows. Export each to a file of its own.`);
  const { name, nodes: written, connections, settings, pinData } = shaped(workflow, unwrapped(document));
  const nodes = new Map<string, SourceNode>();
  for (const [index, one] of written.entries()) {
    const field = `nodes[${index}].name`;
    const kind = one.type.replace(/^n8n-nodes-base\./, '').replace(/^@n8n\/n8n-nodes-langchain\./, 'lc.');
    if (nodes.has(one.name)) throw damaged(`At ${field}: Two nodes have this name. Rename one.`, field);
    nodes.set(one.name, { ...one, kind, incoming: [], outgoing: [] });
  }
  const absent = new Set<string>();
  let count = 0;
  for (const [source, kinds] of Object.entries(connections)) {
    for (const [kind, outlets] of Object.entries(kinds)) {
      for (const [output, targets] of outlets.entries()) {
        for (const { node: target, index: input } of targets ?? []) {
          if (++count > LIMITS.edges)
            throw damaged(`The workflow has more than ${LIMITS.edges} connections, which is the limit.`, 'connections');
          const [from, to] = [nodes.get(source), nodes.get(target)];
          if (from && to) {
            const wire = { from, output, to, input, kind };
            from.outgoing.push(wire);
            to.incoming.push(wire);
          } else absent.add(from ? target : source);
        }
      }
    }
  }
  return {
    name: name ?? '',
    nodes: [...nodes.values()],
    absent,
    settings,
    isPinned: Object.keys(pinData ?? {}).length > 0,
  };
}

export const isMain = ({ kind }: Wire) => kind === 'main';

/** Each node after those that feed it, but for wires that lead back. A loop's body precedes what follows the loop. */
export function inOrder(nodes: SourceNode[]): SourceNode[] {
  const seen = new Set<SourceNode>();
  const finished: SourceNode[] = [];
  const visit = (one: SourceNode) => {
    if (seen.has(one)) return;
    seen.add(one);
    for (const wire of one.outgoing) if (isMain(wire)) visit(wire.to);
    finished.push(one);
  };
  const roots = nodes.filter(({ incoming }) => !incoming.some(isMain));
  for (const one of [...roots.toReversed(), ...nodes]) visit(one);
  return finished.reverse();
}
