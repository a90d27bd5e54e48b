import { z } from 'zod';
import { workflowFile } from '@/lib/graph/workflow';
import { LIMITS } from '@/lib/limits';
import { publication, versionSummary, versionView } from '@/lib/services/versions/schema';
import { savedDraft, workflowSummary, workflowView } from '@/lib/services/workflows/schema';
import { listOf, route } from '../route';

const draft = { body: workflowFile, maxBodyBytes: LIMITS.workflowBytes, response: savedDraft };

const ifMatch = z
  .string()
  .regex(/^(\d{1,9}|"\d{1,9}")$/, "Give the draft's revision")
  .transform((tag) => Number(tag.replaceAll('"', '')))
  .optional()
  .describe('The revision that this change was made to. If the draft has moved on, the answer is 409.');

export const workflowRoutes = [
  route(
    {
      method: 'get',
      path: '/workflows',
      summary: 'List workflows, last changed first',
      response: listOf(workflowSummary),
    },
    async ({ workspace }) => ({ items: await workspace.workflows.list() }),
  ),
  route(
    { method: 'post', path: '/workflows', summary: 'Create a workflow from a file', ...draft, status: 201 },
    ({ workspace, body }) => workspace.workflows.create(body),
  ),
  route(
    { method: 'get', path: '/workflows/{id}', summary: 'Get a workflow with its draft', response: workflowView },
    ({ workspace, params }) => workspace.workflows.get(params.id),
  ),
  route(
    {
      method: 'put',
      path: '/workflows/{id}',
      summary: 'Save the draft',
      ...draft,
      headers: z.object({ 'if-match': ifMatch }),
    },
    ({ workspace, params, body, headers }) => workspace.workflows.save(params.id, body, headers['if-match']),
  ),
  route({ method: 'delete', path: '/workflows/{id}', summary: 'Archive a workflow' }, ({ workspace, params }) =>
    workspace.workflows.archive(params.id),
  ),
  route(
    {
      method: 'post',
      path: '/workflows/{id}/publish',
      summary: 'Check the draft and publish it',
      response: publication,
    },
    ({ workspace, params }) => workspace.versions.publish(params.id),
  ),
  route(
    {
      method: 'get',
      path: '/workflows/{id}/versions',
      summary: 'List versions, newest first',
      response: listOf(versionSummary),
    },
    async ({ workspace, params }) => ({ items: await workspace.versions.list(params.id) }),
  ),
  route(
    { method: 'get', path: '/versions/{id}', summary: 'Get a version with its file', response: versionView },
    ({ workspace, params }) => workspace.versions.view(params.id),
  ),
];
