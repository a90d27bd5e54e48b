import { z } from 'zod';
import { storedKey, storedValueInput, storedValueView } from '@/lib/services/stored-values/schema';
import { pageOf, paging } from '../paging';
import { route } from '../route';

// A key may hold slashes and dots, so it is never part of the path.
const path = '/stored-values';

export const storedValueRoutes = [
  route(
    {
      method: 'get',
      path,
      summary: 'List the values that workflows keep, by key',
      needs: 'read',
      query: z.object({ prefix: storedKey.optional(), ...paging(50), before: storedKey.optional() }),
      response: pageOf(storedValueView),
    },
    ({ workspace, query: { prefix = '', ...page } }) => workspace.storedValues.list(prefix, page),
  ),
  route(
    {
      method: 'put',
      path,
      summary: 'Set a stored value',
      needs: 'edit',
      audit: { fields: ['key'] },
      body: storedValueInput,
    },
    ({ workspace, body }) => workspace.storedValues.put(body.key, body.value),
  ),
  route(
    {
      method: 'delete',
      path,
      summary: 'Delete a stored value',
      needs: 'edit',
      query: z.object({ key: storedKey }),
      audit: { fields: ['key'] },
    },
    ({ workspace, query }) => workspace.storedValues.remove(query.key),
  ),
];
