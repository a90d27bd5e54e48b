import { z } from 'zod';
import { field } from '@/lib/graph/fields';
import { defineNode } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';

const moment = z.iso.datetime({ offset: true, error: 'Give a date, a time and a zone, such as 2030-01-31T09:00:00Z' });

export const wait = defineNode({
  type: 'wait',
  title: 'Wait',
  summary: 'Pauses its branch for a while, or until a given time.',
  synonyms: 'sleep delay pause',
  category: 'logic',
  icon: 'timer',
  effect: 'composed',
  config: z.object({
    seconds: field.number('For', { min: 0, max: LIMITS.pauseSeconds, unit: 'seconds' }).optional(),
    until: field.custom('Or until', 'text', moment, { placeholder: '2030-01-31T09:00:00Z' }).optional(),
  }),
  output: 'input',
  essentials: ({ seconds, until }) => (seconds === undefined ? String(until ?? '') : `${seconds} s`),
  check: ({ seconds, until }) => {
    if ((seconds === undefined) !== (until === undefined)) return [];
    const code = seconds === undefined ? 'MISSING_PARAMETER' : 'INVALID_PARAMETER';
    return [{ code, field: 'seconds', message: 'Give either a number of seconds or a time to wait until.' }];
  },
});
