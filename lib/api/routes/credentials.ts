import { z } from 'zod';
import { credentialInput } from '@/lib/graph/credentials/shapes';
import { resourceName } from '@/lib/services/names';
import { withUses } from '@/lib/services/uses/schema';
import { credentialView, signInAnswer, signInRequest, verdictView } from '@/lib/services/vault/schema';
import { listOf, route } from '../route';

const managed = { params: z.object({ name: resourceName }), needs: 'manage' } as const;

export const credentialRoutes = [
  route(
    {
      method: 'get',
      path: '/credentials',
      summary: 'List credentials, without their secrets',
      needs: 'read',
      query: withUses,
      response: listOf(credentialView),
    },
    async ({ workspace, query, rights }) => {
      const items = await workspace.vault.list({ withSettings: rights.includes('manage') });
      return { items: query.uses ? await workspace.uses.addTo('credential', items) : items };
    },
  ),
  route(
    {
      method: 'put',
      path: '/credentials/{name}',
      ...managed,
      summary: 'Set a credential',
      audit: { fields: ['type', 'hosts', 'host'] },
      headers: z.object({ 'if-none-match': z.literal('*').optional().describe('Refuses to replace one.') }),
      body: credentialInput,
      response: credentialView,
    },
    ({ workspace, params, body, headers }) =>
      workspace.vault.put(params.name, body, { onlyNew: headers['if-none-match'] !== undefined }),
  ),
  route(
    {
      method: 'delete',
      path: '/credentials/{name}',
      ...managed,
      summary: 'Delete a credential',
      query: z.object({ force: z.stringbool().default(false).describe('Without it, one in use answers 409.') }),
    },
    ({ workspace, params, query }) => workspace.vault.remove(params.name, query),
  ),
  route(
    {
      method: 'post',
      path: '/credentials/{name}/test',
      ...managed,
      summary: 'Test a credential',
      response: verdictView,
    },
    ({ workspace, params }) => workspace.vault.test(params.name),
  ),
  route(
    {
      method: 'post',
      path: '/credentials/{name}/sign-in',
      ...managed,
      summary: "Begin an OAuth2 credential's sign-in",
      body: signInRequest,
      response: z.object({ url: z.string().describe('Where to send the person.') }),
    },
    ({ workspace, params, body, actor }) => workspace.vault.signIn.begin(params.name, actor, body.redirectUri),
  ),
  route(
    {
      method: 'post',
      path: '/credentials/{name}/connection',
      ...managed,
      summary: 'Connect an OAuth2 credential with the code that its sign-in gave',
      body: signInAnswer,
    },
    ({ workspace, params, body, actor }) => workspace.vault.signIn.finish(params.name, actor, body),
  ),
];
