import { createdKey, keyInput, keyView } from '@/lib/services/keys/schema';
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
    },
    ({ workspace, body }) => workspace.keys.create(body.name),
  ),
  route(
    { method: 'delete', path: '/keys/{id}', summary: 'Revoke an API key', needs: 'manage' },
    ({ workspace, params }) => workspace.keys.revoke(params.id),
  ),
];
