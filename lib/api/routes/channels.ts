import { channelChange, channelSecret, channelView, deliveryView } from '@/lib/services/channels/schema';
import { listOf, route } from '../route';

export const channelRoutes = [
  route(
    {
      method: 'get',
      path: '/workflows/{id}/channels',
      summary: "List the channels of a workflow's live version",
      needs: 'read',
      response: listOf(channelView),
    },
    async ({ workspace, params }) => ({ items: await workspace.channels.list(params.id) }),
  ),
  route(
    {
      method: 'put',
      path: '/channels/{id}',
      summary: 'Switch a channel on or off, or change its rate limit',
      needs: 'publish',
      body: channelChange,
      response: channelView,
    },
    ({ workspace, params, body }) => workspace.channels.change(params.id, body),
  ),
  route(
    {
      method: 'get',
      path: '/channels/{id}/deliveries',
      summary: "List a channel's latest deliveries, newest first",
      needs: 'read',
      response: listOf(deliveryView),
    },
    async ({ workspace, params }) => ({ items: await workspace.channels.deliveries(params.id) }),
  ),
  route(
    {
      method: 'get',
      path: '/channels/{id}/secret',
      audit: { once: true },
      summary: "Read a channel's secret",
      needs: 'publish',
      response: channelSecret,
    },
    async ({ workspace, params }) => ({ secret: await workspace.channels.secret(params.id) }),
  ),
  route(
    {
      method: 'post',
      path: '/channels/{id}/secret',
      summary: "Replace a channel's secret",
      needs: 'publish',
      response: channelSecret,
    },
    async ({ workspace, params }) => ({ secret: await workspace.channels.renewSecret(params.id) }),
  ),
];
