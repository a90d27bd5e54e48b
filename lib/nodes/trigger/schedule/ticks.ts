import { MillraceError } from '@/lib/errors';
import { withDefaults } from '@/lib/graph/fields';
import type { Problem } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { DAY_MS, HOUR_MS } from '@/lib/time';
import { schedule, type Timing, timing } from './definition';

/** When a schedule ticks. Times are epoch milliseconds. */
export interface Ticks {
  /** The tick that follows a tick, or the moment at which the schedule began. */
  after(time: number): number | null;
  /** The last `count` ticks from the tick `first` up to `now`, oldest first. */
  latest(first: number, now: number, count: number): number[];
  words: string;
}

const UNIT_MS = { seconds: 1000, minutes: 60_000, hours: HOUR_MS, days: DAY_MS };

const invalid = (field: string, message: string) =>
  new MillraceError('INVALID_REQUEST', message, { details: { field } });

/** Each tick is counted from the one before, never from when a run began, so the gaps do not drift. */
function atInterval({ every, unit }: Timing): Ticks {
  const gap = every * UNIT_MS[unit];
  return {
    after: (time) => time + gap,
    latest(first, now, count) {
      const last = Math.floor((now - first) / gap);
      const length = Math.min(count, last + 1);
      return Array.from({ length }, (_, index) => first + (last - length + 1 + index) * gap);
    },
    words: every === 1 ? `Every ${unit.slice(0, -1)}.` : `Every ${every} ${unit}.`,
  };
}

async function byCron({ cron: pattern, timeZone }: Timing): Promise<Ticks> {
  const { Cron } = await import('croner');
  try {
    new Intl.DateTimeFormat('en', { timeZone }).format(0);
  } catch {
    throw invalid('timeZone', `There is no time zone "${timeZone}". Write one such as Europe/Warsaw.`);
  }
  // Croner would take a text with a colon for a single date.
  const verdict = Cron.validate(pattern, { mode: '5-part' });
  if (!verdict.valid || pattern.includes(':')) {
    const reason =
      !verdict.valid && verdict.field ? ` Check its ${verdict.field.replace('dayOfWeek', 'weekday')}.` : '';
    throw invalid('cron', `"${pattern}" is not a cron expression of five parts, such as 30 8 * * 1-5.${reason}`);
  }
  const cron = new Cron(pattern, { timezone: timeZone, mode: '5-part' });
  if (!cron.nextRun()) throw invalid('cron', `No day matches "${pattern}". Check its day and month.`);
  return {
    after: (time) => cron.nextRun(new Date(time))?.getTime() ?? null,
    latest: (first, now, count) =>
      cron
        .previousRuns(count, new Date(now - (now % 1000) + 1000))
        .map(Number)
        .filter((tick) => tick >= first)
        .reverse(),
    words: `${cron.describe()?.replace(/\.$/, '')} (${timeZone}).`,
  };
}

export const ticksOf = async (when: Timing): Promise<Ticks> => (when.by === 'cron' ? byCron(when) : atInterval(when));

/** `first` is the tick that a live schedule waits for. */
export function upcoming({ after }: Ticks, count: number, first = after(Date.now())): number[] {
  const ticks = [];
  for (let tick = first; tick !== null && ticks.length < count; tick = after(tick)) ticks.push(tick);
  return ticks;
}

/** Croner is too large for the editor's first load, so these checks are not the compiler's. */
export async function scheduleProblems({ nodes }: WorkflowFile): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { id, config } of nodes.filter(({ type }) => type === schedule.type)) {
    const when = timing.safeParse(withDefaults(schedule.fields, config)).data;
    await (when && ticksOf(when))?.catch((error) => {
      if (!(error instanceof MillraceError)) throw error;
      const field = String(error.details?.field);
      problems.push({ code: 'INVALID_PARAMETER', node: id, field, message: error.message, blocking: true });
    });
  }
  return problems;
}
