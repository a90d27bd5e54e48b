import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import { listedIn } from '@/lib/graph/node';
import type { Problem } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { describeNode } from '@/lib/services/drafting/catalogue-text';
import { draftEdit, edited } from '@/lib/services/drafting/edit';
import { RULES } from '@/lib/services/drafting/prompt';
import type { DefaultModelView } from '@/lib/services/models/schema';
import type { SavedDraft, WorkflowView } from '@/lib/services/workflows/schema';
import { exported } from '@/lib/services/workflows/transfer';
import { type Rest, tool, workflowId } from './tool';

const MORE_RULES =
  '- A trigger such as a webhook or a schedule may stand beside the start node, or in its place. Then begin is the input of whichever fired.';

const ofWorkflow = z.strictObject({ workflowId });
const read = (rest: Rest, id: string) => rest<WorkflowView>('GET /workflows/{id}', { params: { id } });
const check = (rest: Rest, id: string, body: WorkflowFile) =>
  rest<{ problems: Problem[] }>('POST /checks', { query: { workflowId: id }, body });
const defaultModel = async (rest: Rest) => (await rest<DefaultModelView>('GET /workspace/default-model')).model;

function describeType(type: string): string {
  const definition = catalogue.get(type);
  if (definition) return describeNode(definition, true);
  throw new MillraceError('NOT_FOUND', `There is no node type "${type}". Leave out "types" to list them.`);
}

export const workflowTools = [
  tool(
    {
      name: 'list_node_types',
      description:
        'Gives the rules of a workflow and every node type. With "types", gives the config fields, outputs and ports of those. Read both before editing.',
      needs: 'read',
      input: z.strictObject({ types: z.array(z.string()).max(100).optional() }),
    },
    ({ types }) =>
      types?.length
        ? `? is optional, = gives the default, * marks the main value.\n${types.map(describeType).join('\n')}`
        : [RULES, MORE_RULES, '', ...listedIn(catalogue).map(({ type, summary }) => `${type}: ${summary}`)].join('\n'),
  ),
  tool(
    {
      name: 'list_resources',
      description: "Names the workspace's credentials, variables and knowledge stores. It gives no values.",
      needs: 'read',
      input: z.strictObject({}),
    },
    async (_, rest) => {
      const named = async (route: string) =>
        (await rest<{ items: { name: string; type?: string }[] }>(route)).items.map(({ name, type }) => ({
          name,
          type,
        }));
      const [credentials, variables, stores] = await Promise.all(
        ['GET /credentials', 'GET /variables', 'GET /stores'].map(named),
      );
      return { credentials, variables, stores };
    },
  ),
  tool(
    {
      name: 'list_workflows',
      description: 'Lists the workflows, last changed first.',
      needs: 'read',
      input: z.strictObject({}),
    },
    (_, rest) => rest('GET /workflows'),
  ),
  tool(
    {
      name: 'get_workflow',
      description: "Gives a workflow's draft. Secrets written in it are hidden, and stay in the draft as they are.",
      needs: 'read',
      input: ofWorkflow,
    },
    async (args, rest) => {
      const { file: draft, ...state } = await read(rest, args.workflowId);
      const { file, omitted } = exported(draft);
      const hidden = omitted.filter(({ kind }) => kind === 'secret');
      return { ...state, file: { ...file, nodes: file.nodes.map(({ position: _, ...node }) => node) }, hidden };
    },
  ),
  tool(
    {
      name: 'check_workflow',
      description: "Lists the problems of a workflow's draft. A blocking one stops it from being tested or published.",
      needs: 'read',
      input: ofWorkflow,
    },
    async (args, rest) => check(rest, args.workflowId, (await read(rest, args.workflowId)).file),
  ),
  tool(
    {
      name: 'create_workflow',
      description: 'Makes a new draft that has a start node with the id "begin". Fill it with edit_workflow.',
      needs: 'edit',
      changes: 'workspace',
      input: draftEdit.pick({ name: true, description: true }).required({ name: true }),
    },
    (args, rest) => rest('POST /workflows', { body: { format: 1, ...args, nodes: [{ id: 'begin', type: 'start' }] } }),
  ),
  tool(
    {
      name: 'edit_workflow',
      description:
        "Changes a workflow's draft, and gives the problems that it then has. Removals come first. What is not named stays as it is.",
      needs: 'edit',
      changes: 'draft',
      input: draftEdit.extend({ workflowId }),
    },
    async ({ workflowId: id, ...edit }, rest) => {
      const [{ file, revision }, model] = await Promise.all([read(rest, id), defaultModel(rest)]);
      const body = edited(file, edit, model);
      const headers = { 'if-match': String(revision) };
      const saved = await rest<SavedDraft>('PUT /workflows/{id}', { params: { id }, headers, body });
      return { ...saved, ...(await check(rest, id, body)) };
    },
  ),
  tool(
    {
      name: 'publish_workflow',
      description: "Makes a workflow's draft the live version, which its callers and channels then get.",
      needs: 'publish',
      changes: 'outside',
      input: ofWorkflow.extend({ note: z.string().optional().describe('What changed, and why.') }),
    },
    ({ workflowId: id, ...body }, rest) => rest('POST /workflows/{id}/publish', { params: { id }, body }),
  ),
];
