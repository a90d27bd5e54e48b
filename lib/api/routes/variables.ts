import { z } from 'zod';
import { resourceName } from '@/lib/services/names';
import { withUses } from '@/lib/services/uses/schema';
import { revisionView, runVariablesView, variableInput, variableView } from '@/lib/services/variables/schema';
import { pageOf, paging } from '../paging';
import { listOf, route } from '../route';

const params = z.object({ name: resourceName });
const named = { path: '/variables/{name}', params } as const;
const revision = z.string().regex(/^\d{1,9}$/, 'Give the number of a revision');

export const variableRoutes = [
  route(
    {
      method: 'get',
      path: '/variables',
      summary: 'List variables',
      needs: 'read',
      query: withUses,
      response: listOf(variableView),
    },
    async ({ workspace, query }) => {
      const items = await workspace.variables.list();
      return { items: query.uses ? await workspace.uses.addTo('variable', items) : items };
    },
  ),
  route(
    {
      method: 'get',
      ...named,
      summary: 'Get a variable',
      needs: 'read',
      query: z.object({ revision: revision.optional().describe('Gives it as it stood at this revision.') }),
      response: variableView,
    },
    ({ workspace, params, query }) =>
      workspace.variables.get(params.name, query.revision === undefined ? undefined : Number(query.revision)),
  ),
  route(
    {
      method: 'get',
      path: '/variables/{name}/revisions',
      params,
      summary: "List a variable's revisions, newest first",
      needs: 'read',
      query: z.object({ ...paging(50), before: revision.optional().describe('The `next` of the previous page.') }),
      response: pageOf(revisionView),
    },
    ({ workspace, params, query }) => workspace.variables.history(params.name, query),
  ),
  route(
    { method: 'put', ...named, summary: 'Set a variable', needs: 'edit', body: variableInput, response: variableView },
    ({ workspace, params, body, actor }) => workspace.variables.put(params.name, body, actor),
  ),
  route({ method: 'delete', ...named, summary: 'Delete a variable', needs: 'edit' }, ({ workspace, params, actor }) =>
    workspace.variables.remove(params.name, actor),
  ),
  route(
    {
      method: 'get',
      path: '/runs/{id}/variables',
      summary: 'List the revisions of the variables that a run reads',
      needs: 'read',
      response: runVariablesView,
    },
    async ({ workspace: { runs, uses, variables }, params }) =>
      variables.ofRun(params.id, await uses.variablesOf((await runs.get(params.id)).versionId)),
  ),
];
