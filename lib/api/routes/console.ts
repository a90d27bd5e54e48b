import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { checkHealth } from '@/lib/operations/health';
import { passwordProof } from '@/lib/services/accounts/schema';
import { modelTestView } from '@/lib/services/models/schema';
import { suspensionAlert } from '@/lib/services/operator/policies';
import * as schema from '@/lib/services/operator/schema';
import { pageOf, paging } from '../paging';
import { listOf, operatorRoute } from '../route';

const workspace = '/console/workspaces/{id}';
const proof = { current: passwordProof.shape.current.optional().describe("The operator's own password.") };

const workspaceRoutes = [
  operatorRoute(
    {
      method: 'get',
      path: '/console/workspaces',
      summary: 'List all workspaces',
      query: z.object({ ...paging(25), search: z.string().trim().max(300).optional() }),
      response: pageOf(schema.workspaceSummary),
    },
    ({ services, query }) => services.directory.list(query),
  ),
  operatorRoute(
    { method: 'get', path: workspace, summary: 'Get any workspace', response: schema.workspaceDetail },
    ({ services, params }) => services.directory.get(params.id),
  ),
  operatorRoute(
    {
      method: 'put',
      path: `${workspace}/grants`,
      summary: "Set a workspace's grants",
      body: schema.grants.extend(proof),
      audit: { fields: ['hosts', 'mcpCommands', 'models'] },
    },
    async ({ services, actor, params, body: { current, ...grants } }) => {
      const { id } = await services.directory.find(params.id);
      const { mcpCommands: allowed } = (await services.policies.read(id)).grants;
      // A new command is as good as a shell on the server.
      if (!grants.mcpCommands.every((command) => allowed.some((other) => isDeepStrictEqual(command, other))))
        await services.accounts.demandPassword(actor, current);
      await services.policies.grant(id, grants);
    },
  ),
  operatorRoute(
    {
      method: 'put',
      path: `${workspace}/suspension`,
      summary: 'Suspend a workspace',
      body: schema.suspensionInput,
      audit: { fields: ['reason'] },
    },
    async ({ services, params, body }) => {
      const { id, suspension } = await services.directory.find(params.id);
      await services.policies.suspend(id, body.reason);
      if (suspension === null) await services.workspace(id).alerts.raise(suspensionAlert(body.reason));
    },
  ),
  operatorRoute(
    { method: 'delete', path: `${workspace}/suspension`, summary: "End a workspace's suspension" },
    async ({ services, params }) => services.policies.suspend((await services.directory.find(params.id)).id, null),
  ),
];

const offer = { path: '/console/models/{name}', params: schema.offerName } as const;

const modelRoutes = [
  operatorRoute(
    { method: 'get', path: '/console/models', summary: 'List the offered models', response: listOf(schema.offerView) },
    async ({ services }) => ({ items: await services.offers.list() }),
  ),
  operatorRoute(
    {
      method: 'put',
      ...offer,
      summary: 'Offer a model',
      audit: { fields: ['model', 'price', 'audience'] },
      body: schema.offerInput,
      response: schema.offerView,
    },
    ({ services, params, body }) => services.offers.put(params.name, body),
  ),
  operatorRoute(
    {
      method: 'post',
      ...offer,
      path: `${offer.path}/test`,
      summary: 'Test a model before offering it',
      audit: false,
      body: schema.offerInput,
      response: modelTestView,
    },
    async ({ services, params, body }) => ({ model: body.model, ...(await services.offers.test(params.name, body)) }),
  ),
  operatorRoute({ method: 'delete', ...offer, summary: 'Withdraw an offered model' }, ({ services, params }) =>
    services.offers.remove(params.name),
  ),
];

const path = '/console/mail';

const mailRoutes = [
  operatorRoute(
    { method: 'get', path, summary: 'Get the mail server and its outbox', response: schema.mailView },
    ({ services }) => services.mail.describe(),
  ),
  operatorRoute(
    {
      method: 'put',
      path,
      summary: 'Set the mail server',
      audit: { fields: ['host', 'port', 'from'] },
      body: schema.mailServerInput.extend(proof),
    },
    async ({ services, actor, body: { current, ...server } }) => {
      // Whoever runs the mail server can reset any password, the operator's too.
      await services.accounts.demandPassword(actor, current);
      await services.mail.setServer(server);
    },
  ),
  operatorRoute({ method: 'delete', path, summary: 'Remove the mail server' }, ({ services }) =>
    services.mail.setServer(undefined),
  ),
  operatorRoute(
    {
      method: 'post',
      path: `${path}/test`,
      summary: 'Send a test message',
      body: z.strictObject({ to: z.email({ pattern: z.regexes.html5Email }).max(254) }),
    },
    ({ services, body }) => services.mail.test(body.to),
  ),
];

export const consoleRoutes = [
  ...workspaceRoutes,
  ...modelRoutes,
  ...mailRoutes,
  operatorRoute(
    { method: 'get', path: '/console/health', summary: "Check the installation's health", response: schema.healthView },
    ({ platform, services }) => checkHealth(platform, services),
  ),
];
