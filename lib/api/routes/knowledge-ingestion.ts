import { z } from 'zod';
import type { Runtime } from '@/lib/runtime';
import type { WorkspaceServices } from '@/lib/services';
import {
  activityView,
  type IngestionView,
  ingestionInput,
  ingestionView,
  pageFailure,
} from '@/lib/services/knowledge/ingestion/schema';
import { pageOf, paging } from '../paging';
import { listOf, route } from '../route';

const listQuery = z.object({ ...paging(50), status: ingestionView.shape.status.optional() });

async function stopRun(workspace: WorkspaceServices, runtime: Runtime, { status, runId }: IngestionView) {
  if (status === 'running' && runId) {
    await workspace.runs.requestCancel(runId);
    await runtime.advance(runId);
  }
  await runtime.ingestions.look();
}

export const ingestionRoutes = [
  route(
    {
      method: 'post',
      path: '/stores/{id}/ingestions',
      summary: 'Add a file, a URL or a site to a store',
      needs: 'edit',
      body: ingestionInput,
      response: ingestionView,
      status: 201,
    },
    async ({ workspace, runtime, params, body }) => {
      const added = await workspace.knowledge.ingestions.add(params.id, body);
      void runtime.ingestions.look();
      return added;
    },
  ),
  route(
    {
      method: 'get',
      path: '/stores/{id}/ingestions',
      summary: "List a store's files, URLs and sites, newest first",
      needs: 'read',
      query: listQuery,
      response: pageOf(ingestionView),
    },
    ({ workspace, params, query }) => workspace.knowledge.ingestions.list(params.id, query),
  ),
  route(
    {
      method: 'get',
      path: '/stores/{id}/activity',
      summary: "Sum up a store's ingestion",
      needs: 'read',
      response: activityView,
    },
    ({ workspace, params }) => workspace.knowledge.ingestions.activity(params.id),
  ),
  route(
    { method: 'post', path: '/stores/{id}/retry', summary: "Retry a store's failed ingestions", needs: 'edit' },
    async ({ workspace, runtime, params }) => {
      await workspace.knowledge.ingestions.retryFailed(params.id);
      void runtime.ingestions.look();
    },
  ),
  route(
    { method: 'get', path: '/ingestions/{id}', summary: 'Get an ingestion', needs: 'read', response: ingestionView },
    ({ workspace, params }) => workspace.knowledge.ingestions.get(params.id),
  ),
  route(
    {
      method: 'get',
      path: '/ingestions/{id}/failures',
      summary: 'List the pages of a site that could not be read',
      needs: 'read',
      response: listOf(pageFailure),
    },
    async ({ workspace, params }) => ({ items: await workspace.knowledge.ingestions.failures(params.id) }),
  ),
  route(
    {
      method: 'post',
      path: '/ingestions/{id}/sync',
      summary: 'Read it again now',
      needs: 'edit',
      response: ingestionView,
    },
    async ({ workspace, runtime, params }) => {
      await workspace.knowledge.ingestions.again(params.id);
      void runtime.ingestions.look();
      return workspace.knowledge.ingestions.get(params.id);
    },
  ),
  route(
    {
      method: 'post',
      path: '/ingestions/{id}/cancel',
      summary: 'Stop an ingestion',
      needs: 'edit',
      response: ingestionView,
    },
    async ({ workspace, runtime, params }) => {
      const { ingestions } = workspace.knowledge;
      await ingestions.withdraw(params.id);
      // One whose turn has only now come has a run after this.
      await runtime.ingestions.look();
      await stopRun(workspace, runtime, await ingestions.get(params.id));
      return ingestions.get(params.id);
    },
  ),
  route(
    {
      method: 'delete',
      path: '/ingestions/{id}',
      summary: 'Remove an ingestion and the sources that it brought',
      needs: 'edit',
    },
    async ({ workspace, runtime, params }) =>
      stopRun(workspace, runtime, await workspace.knowledge.ingestions.remove(params.id)),
  ),
];
