import { z } from 'zod';
import { timing } from '@/lib/nodes/trigger/schedule/definition';
import { ticksOf, upcoming } from '@/lib/nodes/trigger/schedule/ticks';
import {
  channelChange,
  channelSecret,
  channelView,
  deliveryView,
  schedulePreview,
} from '@/lib/services/channels/schema';
import { toIso } from '@/lib/services/runs/views';
import { formRoutes } from '../channels/form';
import { webhookRoutes } from '../channels/webhook';
import { listOf, route } from '../route';

const PREVIEWED_TICKS = 5;

export const channelRoutes = [
  ...webhookRoutes,
  ...formRoutes,
  route(
    {
      method: 'get',
      path: '/workflows/{id}/channels',
      summary: "List the channels of a workflow's live version",
      needs: 'read',
      response: listOf(channelView),
    },
    async ({ workspace, params, rights }) => {
      const items = await workspace.channels.list(params.id);
      if (rights.includes('run') || rights.includes('publish')) return { items };
      // The address may be all that it takes to start a run.
      return { items: items.map((item) => (item.kind === 'webhook' ? { ...item, publicId: '' } : item)) };
    },
  ),
  route(
    {
      method: 'put',
      path: '/channels/{id}',
      summary: 'Switch a channel on or off, or change its rate limit',
      needs: 'publish',
      body: channelChange,
      audit: { fields: ['enabled', 'perMinute'] },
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
  route(
    { method: 'post', path: '/channels/{id}/look', summary: "Read a mail trigger's folder now", needs: 'run' },
    async ({ workspace, params, runtime }) => {
      await workspace.channels.lookNow(params.id);
      await runtime.triggers.look();
    },
  ),
  route(
    {
      method: 'get',
      path: '/schedule-preview',
      summary: 'Work out the next ticks of a schedule',
      needs: 'read',
      query: timing.extend({ first: z.iso.datetime().optional().describe('The tick to count from. By default, now.') }),
      response: schedulePreview,
    },
    async ({ query: { first, ...when } }) => {
      const ticks = await ticksOf(when);
      const next = upcoming(ticks, PREVIEWED_TICKS, first === undefined ? undefined : Date.parse(first));
      return { words: ticks.words, ticks: next.map(toIso) };
    },
  ),
];
