import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { delivered, FIXED } from '../delivered';

const forCron = { ...FIXED, appliesWhen: ({ by }: JsonObject) => by === 'cron' };
const forInterval = { ...FIXED, appliesWhen: ({ by }: JsonObject) => by === 'interval' };

/** The settings that say when it ticks. */
export const timing = z.object({
  by: field
    .choice('Repeat', ['cron', 'interval'], { ...FIXED, titles: { cron: 'By the clock', interval: 'At an interval' } })
    .default('cron'),
  cron: field
    .text('Cron', { ...forCron, help: 'Minute, hour, day, month and weekday. 30 8 * * 1-5 is 08:30 on weekdays.' })
    .default('0 9 * * *'),
  timeZone: field.text('Time zone', { ...forCron, help: 'Such as Europe/Warsaw or America/New_York.' }).default('UTC'),
  every: field.integer('Every', { ...forInterval, min: 1, max: 3650 }).default(1),
  unit: field.choice('Unit', ['seconds', 'minutes', 'hours', 'days'], forInterval).default('hours'),
});

export type Timing = z.output<typeof timing>;

export const schedule = defineNode({
  type: 'schedule',
  title: 'Schedule',
  summary: 'Starts a run at set times, or at an interval.',
  synonyms: 'trigger cron timer interval',
  category: 'trigger',
  icon: 'calendar-clock',
  role: 'trigger',
  channel: 'schedule',
  config: timing.extend({
    overlap: field
      .choice('If the last run is still going', ['skip', 'wait', 'allow'], {
        ...FIXED,
        titles: { skip: 'Skip this one', wait: 'Wait for it to end', allow: 'Run both' },
      })
      .default('skip'),
    missed: field
      .choice('After missed ticks', ['latest', 'all', 'skip'], {
        ...FIXED,
        titles: { latest: 'Run once', all: `Run each, up to ${LIMITS.missedTicks}`, skip: 'Wait for the next' },
      })
      .default('latest'),
  }),
  output: delivered({ scheduledAt: z.string() }),
  essentials: ({ by, cron, timeZone, every, unit }) =>
    by === 'cron'
      ? `${cron} · ${timeZone}`
      : every === 1
        ? `Every ${String(unit).slice(0, -1)}`
        : `Every ${every} ${unit}`,
  sample: () => ({ scheduledAt: '2030-01-01T09:00:00.000Z' }),
});
