import { z } from 'zod';
import { inserted, match } from '@/lib/nodes/knowledge/shapes';
import {
  backendConfig,
  chunkView,
  documentsInput,
  queryInput,
  sourceView,
  storeChanges,
  storeInput,
  storeView,
} from '@/lib/services/knowledge/schema';
import { pageOf, paging } from '../paging';
import { listOf, route } from '../route';

const { limit } = paging(50);
const AFTER = 'The `next` of the previous page.';
const sourceQuery = z.object({
  limit,
  after: z.string().optional().describe(AFTER),
  name: z.string().optional().describe('Only the source of exactly this name.'),
  search: z.string().max(600).optional().describe('Only the sources whose names hold this.'),
});
const chunkQuery = z.object({ limit, after: z.coerce.number().pipe(z.int32()).optional().describe(AFTER) });
const matches = z.object({ matches: z.array(match) });

export const knowledgeRoutes = [
  route(
    { method: 'get', path: '/stores', summary: 'List knowledge stores', needs: 'read', response: listOf(storeView) },
    async ({ workspace }) => ({
      items: await workspace.knowledge.stores.list(),
    }),
  ),
  route(
    {
      method: 'post',
      path: '/stores',
      summary: 'Make a store',
      needs: 'edit',
      body: storeInput,
      response: storeView,
      status: 201,
    },
    ({ workspace, body }) => workspace.knowledge.stores.create(body, workspace.outbound),
  ),
  route(
    { method: 'get', path: '/stores/{id}', summary: 'Get a store', needs: 'read', response: storeView },
    ({ workspace, params }) => workspace.knowledge.stores.get(params.id),
  ),
  route(
    {
      method: 'put',
      path: '/stores/{id}',
      summary: "Change a store's description, chunking or budget, or how it reaches its model",
      needs: 'edit',
      body: storeChanges,
      response: storeView,
    },
    ({ workspace, params, body }) => workspace.knowledge.stores.change(params.id, body, workspace.outbound),
  ),
  route(
    { method: 'delete', path: '/stores/{id}', summary: 'Delete a store and all that it holds', needs: 'edit' },
    ({ workspace, params }) => workspace.knowledge.stores.remove(params.id),
  ),
  route(
    {
      method: 'put',
      path: '/stores/{id}/backend',
      summary: 'Begin to move a store to a backend',
      needs: 'edit',
      body: backendConfig,
      response: storeView,
    },
    ({ workspace, params, body }) => workspace.knowledge.stores.move(params.id, body, workspace.outbound),
  ),
  route(
    {
      method: 'post',
      path: '/stores/{id}/query',
      summary: 'Query a store',
      needs: 'run',
      body: queryInput,
      response: matches,
    },
    async ({ workspace, params, body, keyId }) => ({
      matches: await workspace.knowledge.stores.query(params.id, body, workspace.outbound, keyId),
    }),
  ),
  route(
    {
      method: 'get',
      path: '/stores/{id}/sources',
      summary: "List a store's sources",
      needs: 'read',
      query: sourceQuery,
      response: pageOf(sourceView),
    },
    ({ workspace, params, query }) => workspace.knowledge.sources.list(params.id, query),
  ),
  route(
    {
      method: 'post',
      path: '/stores/{id}/sources',
      audit: { once: true },
      summary: 'Insert documents, replacing their sources',
      needs: 'edit',
      body: documentsInput,
      response: inserted,
    },
    ({ workspace, params, body, keyId }) =>
      workspace.knowledge.stores.insert(params.id, body.documents, workspace.outbound, keyId),
  ),
  route(
    { method: 'get', path: '/sources/{id}', summary: 'Get a source', needs: 'read', response: sourceView },
    ({ workspace, params }) => workspace.knowledge.sources.get(params.id),
  ),
  route(
    { method: 'delete', path: '/sources/{id}', summary: 'Delete a source', needs: 'edit' },
    ({ workspace, params }) => workspace.knowledge.sources.remove(params.id),
  ),
  route(
    {
      method: 'get',
      path: '/sources/{id}/chunks',
      summary: "List a source's chunks",
      needs: 'read',
      query: chunkQuery,
      response: pageOf(chunkView),
    },
    ({ workspace, params, query }) => workspace.knowledge.sources.chunks(params.id, query),
  ),
  route(
    {
      method: 'get',
      path: '/chunks/{id}',
      summary: 'Get the passage that a citation names',
      needs: 'read',
      response: chunkView,
    },
    ({ workspace, params }) => workspace.knowledge.sources.chunk(params.id),
  ),
];
