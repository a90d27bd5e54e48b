import { usageView } from '@/lib/services/usage/schema';
import { route } from '../route';

export const usageRoutes = [
  route(
    { method: 'get', path: '/usage', summary: "Get this month's usage", needs: 'read', response: usageView },
    ({ workspace }) => workspace.usage.thisMonth(),
  ),
];
