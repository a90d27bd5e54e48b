import { alertsView, dismissal } from '@/lib/services/alerts/schema';
import { route } from '../route';

export const alertRoutes = [
  route(
    { method: 'get', path: '/alerts', summary: "List the caller's open alerts", needs: 'read', response: alertsView },
    async ({ workspace, keyId, actor }) => ({
      items: await workspace.alerts.openFor(keyId ?? actor),
      suspension: await workspace.policy.suspension(),
    }),
  ),
  route(
    {
      method: 'post',
      path: '/alerts/dismissals',
      summary: 'Dismiss alerts, for the caller alone',
      needs: 'read',
      body: dismissal,
    },
    ({ workspace, keyId, actor, body }) => workspace.alerts.dismiss(keyId ?? actor, body.ids),
  ),
];
