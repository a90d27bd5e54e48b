import { newWorkspace, workspaceInput, workspaceView } from '@/lib/services/workspaces/schema';
import { needsPerson } from '../caller';
import { endLapsedRequests } from '../open-requests';
import { personRoute, route } from '../route';

export const workspaceRoutes = [
  personRoute(
    {
      method: 'post',
      path: '/workspaces',
      summary: 'Create a workspace',
      body: newWorkspace,
      response: workspaceView,
      status: 201,
    },
    async ({ services, user, body }) => services.foundWorkspace(await services.accounts.describe(user), body),
  ),
  route(
    {
      method: 'put',
      path: '/workspace',
      summary: 'Rename the workspace',
      needs: 'manage',
      body: workspaceInput,
      response: workspaceView,
    },
    ({ workspace, body }) => workspace.rename(body.name),
  ),
  route(
    { method: 'post', path: '/workspace/leave', summary: 'Leave the workspace', needs: 'read', audit: {} },
    async ({ workspace, user, ...caller }) => {
      if (!user) throw needsPerson();
      await workspace.members.remove(user.id, caller);
      await endLapsedRequests();
    },
  ),
];
