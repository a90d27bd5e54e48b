import { Secrets } from '@/lib/platform/secrets';
import {
  defaultModelView,
  modelInput,
  modelListView,
  modelTestView,
  offeredModelView,
} from '@/lib/services/models/schema';
import { listOf, route } from '../route';

const asking = { method: 'post', body: modelInput, audit: false } as const;
const path = '/workspace/default-model';

export const modelRoutes = [
  route(
    {
      method: 'get',
      path: '/models/offered',
      summary: 'List the models that the operator offers',
      needs: 'read',
      response: listOf(offeredModelView),
    },
    async ({ workspace }) => ({ items: await workspace.models.offers.list() }),
  ),
  route(
    { ...asking, path: '/models/list', summary: "List a provider's models", needs: 'edit', response: modelListView },
    ({ workspace, body }) =>
      workspace.models.list(body.model, { outbound: workspace.outbound, secrets: new Secrets() }),
  ),
  route(
    {
      ...asking,
      path: '/models/test',
      summary: 'Test a model with a call of a few tokens',
      needs: 'edit',
      response: modelTestView,
    },
    ({ workspace, body, keyId }) =>
      workspace.models.test(body.model, { outbound: workspace.outbound, secrets: new Secrets(), source: keyId }),
  ),
  route(
    { method: 'get', path, summary: 'Get the default model', needs: 'read', response: defaultModelView },
    ({ workspace }) => workspace.models.getDefault(),
  ),
  route(
    {
      method: 'put',
      path,
      summary: 'Set the default model',
      needs: 'manage',
      body: modelInput,
      response: defaultModelView,
    },
    ({ workspace, body }) => workspace.models.setDefault(body.model),
  ),
  route({ method: 'delete', path, summary: 'Clear the default model', needs: 'manage' }, ({ workspace }) =>
    workspace.models.removeDefault(),
  ),
];
