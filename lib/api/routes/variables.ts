import { z } from 'zod';
import { resourceName } from '@/lib/services/names';
import { variableInput, variableView } from '@/lib/services/variables/schema';
import { listOf, route } from '../route';

const named = { path: '/variables/{name}', params: z.object({ name: resourceName }) } as const;

export const variableRoutes = [
  route(
    { method: 'get', path: '/variables', summary: 'List variables', needs: 'read', response: listOf(variableView) },
    async ({ workspace }) => ({ items: await workspace.variables.list() }),
  ),
  route(
    { method: 'put', ...named, summary: 'Set a variable', needs: 'edit', body: variableInput, response: variableView },
    ({ workspace, params, body }) => workspace.variables.put(params.name, body),
  ),
  route({ method: 'delete', ...named, summary: 'Delete a variable', needs: 'edit' }, ({ workspace, params }) =>
    workspace.variables.remove(params.name),
  ),
];
