import { createdKey, keyInput, keyView } from '@/lib/services/keys/schema';
import { endLapsedRequests } from '../open-requests';
import { listOf, route } from '../route';

export const keyRoutes = [
  route(
    { method: 'get', path: '/keys', summary: 'List API keys', needs: 'manage', response: listOf(keyView) },
    async ({ workspace }) => ({ items: await workspace.keys.list() }),
  ),
  route(
    {
      method: 'post',
      path: '/keys',
      summary: 'Create an API key',
      needs: 'manage',
      body: keyInput,
      response: createdKey,
      status: 201,
      audit: { fields: ['scopes', 'expiresAt'] },
    },
    ({ workspace, body, ...caller }) => workspace.keys.create(body.name, body, caller),
  ),
  route(
    { method: 'delete', path: '/keys/{id}', summary: 'Revoke an API key', needs: 'manage' },
    async ({ workspace, params }) => {
      await workspace.keys.revoke(params.id);
      await endLapsedRequests();
    },
  ),
];
