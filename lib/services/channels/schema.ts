import { z } from 'zod';
import { CHANNEL_KINDS } from '@/lib/graph/node';
import { RUN_STATUSES } from '../runs/schema';

const time = z.iso.datetime();

export const deliveryView = z
  .object({
    id: z.string(),
    outcome: z
      .enum(['accepted', 'repeated', 'skipped', 'refused', 'failed'])
      .describe("A refusal is the sender's fault, and a failure the channel's. Neither starts a run."),
    detail: z.string(),
    run: z.object({ id: z.string(), status: z.enum(RUN_STATUSES) }).nullable(),
    createdAt: time,
  })
  .meta({ id: 'Delivery' });

const perMinute = z.int().min(1).max(10_000_000).describe('Deliveries that it takes in a minute, in each process.');

export const channelView = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    nodeId: z.string(),
    kind: z.enum(CHANNEL_KINDS),
    publicId: z
      .string()
      .describe("The unguessable part of its address. A webhook's is empty without `run` or `publish`."),
    enabled: z.boolean(),
    perMinute,
    health: z
      .enum(['off', 'failing', 'troubled', 'healthy', 'unused'])
      .describe('`troubled`: its latest delivery was refused, or the run of that delivery failed.'),
    trouble: z.string().nullable().describe('Why it is failing or troubled.'),
    lastDeliveryAt: time.nullable(),
    nextAt: time.nullable().describe('When a schedule next ticks.'),
  })
  .meta({ id: 'Channel' });

export const channelChange = z.strictObject({ enabled: z.boolean().optional(), perMinute: perMinute.optional() });

export const schedulePreview = z.object({
  words: z.string().describe('The timing as a sentence.'),
  ticks: z.array(time),
});

export const channelSecret = z.object({ secret: z.string() });

export type SchedulePreview = z.infer<typeof schedulePreview>;
export type ChannelChange = z.infer<typeof channelChange>;
export type ChannelView = z.infer<typeof channelView>;
export type DeliveryView = z.infer<typeof deliveryView>;
