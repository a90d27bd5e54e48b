import { z } from 'zod';
import { workflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { annotating, publication, publishing, versionSummary, versionView } from '@/lib/services/versions/schema';
import {
  exportView,
  folderName,
  folderRenaming,
  importView,
  placing,
  savedDraft,
  workflowSummary,
  workflowView,
} from '@/lib/services/workflows/schema';
import {
  asSeenWith,
  exported,
  exportedToAnythingLlm,
  importInto,
  laidOut,
  readImport,
} from '@/lib/services/workflows/transfer';
import { listOf, route } from '../route';
import { receiveUpload } from '../upload';
import { draftingRoute } from './drafting';

const draft = { body: workflowFile, maxBodyBytes: LIMITS.workflowBytes, response: savedDraft };

const ifMatch = z
  .string()
  .regex(/^(\d{1,9}|"\d{1,9}")$/, "Give the draft's revision")
  .transform((tag) => Number(tag.replaceAll('"', '')))
  .optional()
  .describe('The revision that this change was made to. If the draft has moved on, the answer is 409.');

const intoFolder = z.object({ folder: folderName.optional() });

export const workflowRoutes = [
  route(
    {
      method: 'get',
      path: '/workflows',
      summary: 'List workflows, last changed first',
      needs: 'read',
      query: z.object({ archived: z.stringbool().optional().describe('Lists the archived ones instead.') }),
      response: listOf(workflowSummary),
    },
    async ({ workspace, query }) => ({ items: await workspace.workflows.list(query.archived) }),
  ),
  route(
    {
      method: 'post',
      path: '/workflows',
      summary: 'Create a workflow from a file',
      needs: 'edit',
      ...draft,
      query: intoFolder,
      status: 201,
    },
    ({ workspace, body, query }) => workspace.workflows.create(body, query.folder),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{id}',
      summary: 'Get a workflow with its draft',
      needs: 'read',
      query: z.object({
        laidOut: z.stringbool().default(false).describe('Gives a position to each node that has none.'),
      }),
      response: workflowView,
    },
    async ({ workspace, params, query, rights }) => {
      const view = asSeenWith(rights, await workspace.workflows.get(params.id));
      return query.laidOut ? { ...view, file: await laidOut(view.file) } : view;
    },
  ),
  route(
    {
      method: 'put',
      path: '/workflows/{id}',
      audit: { once: true },
      summary: 'Save the draft',
      needs: 'edit',
      ...draft,
      headers: z.object({ 'if-match': ifMatch }),
    },
    ({ workspace, params, body, headers }) => workspace.workflows.save(params.id, body, headers['if-match']),
  ),
  route(
    { method: 'delete', path: '/workflows/{id}', summary: 'Archive a workflow', needs: 'edit' },
    ({ workspace, params }) => workspace.workflows.archive(params.id),
  ),
  route(
    { method: 'post', path: '/workflows/{id}/restore', summary: 'Bring back an archived workflow', needs: 'edit' },
    ({ workspace, params }) => workspace.workflows.restore(params.id),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{id}/duplicate',
      summary: 'Copy the draft to a new workflow',
      needs: 'edit',
      response: savedDraft,
      status: 201,
    },
    ({ workspace, params }) => workspace.workflows.duplicate(params.id),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{id}/move',
      audit: { fields: ['folder'] },
      summary: 'Move a workflow to a folder',
      needs: 'edit',
      body: placing,
    },
    ({ workspace, params, body }) => workspace.workflows.move(params.id, body.folder),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{id}/export',
      summary: 'Get the draft without its secrets',
      needs: 'read',
      response: exportView,
    },
    async ({ workspace, params }) => exported((await workspace.workflows.get(params.id)).file),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{id}/export/anythingllm',
      summary: 'Get the draft as an AnythingLLM agent flow, if it fits one',
      needs: 'read',
      response: z.record(z.string(), z.unknown()),
    },
    async ({ workspace, params }) => exportedToAnythingLlm((await workspace.workflows.get(params.id)).file),
  ),
  route(
    {
      method: 'post',
      path: '/imports',
      summary: 'Create a workflow from an uploaded file',
      needs: 'edit',
      upload: true,
      query: intoFolder,
      response: importView,
      status: 201,
    },
    async ({ workspace, incoming, query }) =>
      importInto(workspace, await receiveUpload(incoming, ({ content }) => readImport(content)), query.folder),
  ),
  draftingRoute,
  route(
    {
      method: 'post',
      path: '/folders/rename',
      audit: { fields: ['from', 'to'] },
      summary: 'Rename or remove a folder',
      needs: 'edit',
      body: folderRenaming,
    },
    ({ workspace, body }) => workspace.workflows.renameFolder(body.from, body.to),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{id}/publish',
      summary: 'Check the draft and publish it',
      needs: 'publish',
      body: publishing,
      response: publication,
    },
    ({ workspace, params, body, actor }) => workspace.versions.publish(params.id, actor, body.note),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{id}/versions',
      summary: 'List versions, newest first',
      needs: 'read',
      response: listOf(versionSummary),
    },
    async ({ workspace, params }) => ({ items: await workspace.versions.list(params.id) }),
  ),
  route(
    {
      method: 'get',
      path: '/versions/{id}',
      summary: 'Get a version with its file',
      needs: 'read',
      response: versionView,
    },
    async ({ workspace, params, rights }) => asSeenWith(rights, await workspace.versions.view(params.id)),
  ),
  route(
    {
      method: 'post',
      path: '/versions/{id}/make-live',
      summary: 'Make a version live again',
      needs: 'publish',
      response: publication,
    },
    ({ workspace, params }) => workspace.versions.rollBackTo(params.id),
  ),
  route(
    { method: 'put', path: '/versions/{id}/note', summary: "Change a version's note", needs: 'edit', body: annotating },
    ({ workspace, params, body }) => workspace.versions.annotate(params.id, body.note),
  ),
];
