import type { ServerResponse } from 'node:http';
import { create as contentDisposition } from 'content-disposition';
import { z } from 'zod';
import type { Runtime } from '@/lib/runtime';
import type { WorkspaceServices } from '@/lib/services';
import { sendStream } from '../answer';
import { operatorRoute, route } from '../route';

const erasure = z.strictObject({ name: z.string().max(1000).describe("The workspace's name, as a confirmation.") });
const operatorsErasure = erasure.extend({
  leaveSubscription: z.boolean().optional().describe('Erase it although Stripe may go on billing it.'),
});

const exporting = { method: 'get', produces: 'application/gzip', audit: {} } as const;
// The commit that erases a workspace also records it.
const erasing = { method: 'post', audit: false } as const;

async function sendExport(workspace: WorkspaceServices, { workspaces }: Runtime, outgoing: ServerResponse) {
  const { name } = await workspace.describe();
  const archive = await workspaces.export(workspace);
  const day = new Date().toISOString().slice(0, 10);
  outgoing.writeHead(200, {
    'content-type': exporting.produces,
    'content-disposition': contentDisposition(`${name.replace(/[^\p{L}\p{N}]+/gu, '-')}-${day}.tar.gz`),
    'cache-control': 'no-store',
  });
  await sendStream(outgoing, archive);
}

export const workspaceDataRoutes = [
  route(
    { ...exporting, path: '/workspace/export', summary: 'Export the workspace', needs: 'own' },
    ({ workspace, runtime, outgoing }) => sendExport(workspace, runtime, outgoing),
  ),
  route(
    { ...erasing, path: '/workspace/erasure', summary: 'Erase the workspace', needs: 'own', body: erasure },
    async ({ workspace, runtime, body, actor, user, keyId }) => {
      // What it holds may be why it is suspended.
      await workspace.policy.inForce();
      const by = { actorKind: user ? 'person' : 'key', actor, actorId: user?.id ?? keyId } as const;
      await runtime.workspaces.erase(workspace, { ...body, by });
    },
  ),
  operatorRoute(
    { ...exporting, path: '/console/workspaces/{id}/export', summary: 'Export any workspace' },
    ({ services, params, runtime, outgoing }) => sendExport(services.workspace(params.id), runtime, outgoing),
  ),
  operatorRoute(
    { ...erasing, path: '/console/workspaces/{id}/erasure', summary: 'Erase any workspace', body: operatorsErasure },
    ({ services, params, runtime, body, actor }) =>
      runtime.workspaces.erase(services.workspace(params.id), { ...body, by: { actorKind: 'operator', actor } }),
  ),
];
