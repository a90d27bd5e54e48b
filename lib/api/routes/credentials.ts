import { z } from 'zod';
import { credentialInput } from '@/lib/graph/credentials/shapes';
import { resourceName } from '@/lib/services/names';
import { credentialView } from '@/lib/services/vault/schema';
import { listOf, route } from '../route';

const named = { path: '/credentials/{name}', params: z.object({ name: resourceName }) } as const;

export const credentialRoutes = [
  route(
    {
      method: 'get',
      path: '/credentials',
      summary: 'List credentials, without their values',
      needs: 'read',
      response: listOf(credentialView),
    },
    async ({ workspace }) => ({ items: await workspace.vault.list() }),
  ),
  route(
    {
      method: 'put',
      ...named,
      summary: 'Set a credential',
      needs: 'manage',
      body: credentialInput,
      response: credentialView,
    },
    ({ workspace, params, body }) => workspace.vault.put(params.name, body),
  ),
  route({ method: 'delete', ...named, summary: 'Delete a credential', needs: 'manage' }, ({ workspace, params }) =>
    workspace.vault.remove(params.name),
  ),
];
