import { hasCode } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import type { schedule } from '@/lib/nodes/trigger/schedule/definition';
import { ticksOf } from '@/lib/nodes/trigger/schedule/ticks';
import type { OpenChannel } from '@/lib/services/channels';
import type { Turn } from '@/lib/services/channels/turns';
import { hasEnded } from '@/lib/services/runs/schema';
import { toIso } from '@/lib/services/runs/views';
import type { Context } from './context';

type Schedule = OpenChannel<ConfigOf<typeof schedule>>;

export interface ScheduleCursor {
  /** What `next` was worked out from. With other timing, or after a pause, the schedule begins anew. */
  plan: string;
  next: number | null;
  runId?: string | undefined;
  /** `next` waits for that run, and so is not missed however late it gets. */
  held?: boolean;
}

/** A tick that is later than this was missed. */
const GRACE_MS = 60_000;
const OVERLAP_POLL_MS = 1000;
const RETRY_MS = 30_000;

async function isGoing({ workspace }: Schedule, runId: string | undefined): Promise<boolean> {
  try {
    return runId !== undefined && !hasEnded(await workspace.runs.statusOf(runId));
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return false;
    throw error;
  }
}

/**
 * Deals with one due tick. Its run is started under the tick's time as key, and only then does the cursor move, so a
 * crash between the two, or a second process, finds the same run.
 */
export async function tick({ services, admission }: Context, channel: Schedule, turn: Turn<ScheduleCursor>) {
  const { by, cron, timeZone, every, unit, overlap, missed } = channel.config;
  const ticks = await ticksOf(channel.config);
  const now = Date.now();
  const plan = JSON.stringify([by, cron, timeZone, every, unit, channel.openedAt]);
  const { runId } = turn.cursor ?? {};
  const cursor = turn.cursor?.plan === plan ? turn.cursor : { plan, next: ticks.after(turn.dueAt), runId };
  const { next, held } = cursor;
  if (next === null || next > now) return turn.leave(cursor, next);

  const [due = next, ...later] = ticks.latest(next, now, missed === 'all' ? LIMITS.missedTicks : 1);
  const isLate = later.length > 0 || now - due > GRACE_MS;
  const isBlocked = overlap !== 'allow' && (await isGoing(channel, runId));
  // Missed ticks that are all to run would otherwise skip each other.
  if (isBlocked && (overlap === 'wait' || (missed === 'all' && isLate))) {
    return turn.leave({ ...cursor, held: true }, now + OVERLAP_POLL_MS);
  }

  const skip = (why: string) => services.channels.log.add(channel, 'skipped', why);
  const scheduledAt = toIso(due);
  const following = { plan, next: ticks.after(due), runId };
  if (due > next) skip(`The ticks from ${toIso(next)} until before ${scheduledAt} were missed.`);
  if (isBlocked) skip(`The last run was still going at ${scheduledAt}.`);
  else if (isLate && missed === 'skip' && !held) skip(`The tick at ${scheduledAt} was missed.`);
  else {
    const delivery = { input: { scheduledAt }, key: scheduledAt, summary: `The tick at ${scheduledAt}` };
    const run = await admission.admit(channel, () => delivery).catch(() => undefined);
    if (!run) return turn.leave({ ...cursor, next: due }, now + RETRY_MS);
    following.runId = run.id;
  }
  await turn.leave(following, following.next);
}
