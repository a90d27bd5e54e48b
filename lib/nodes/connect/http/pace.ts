import { MillraceError } from '@/lib/errors';
import type { ConfigOf } from '@/lib/graph/node';
import { LIMITS } from '@/lib/limits';
import type { Step } from '../../runner';
import type { http } from './definition';

const MOST_REPEATS = 5;

/** The service has not acted on the request, and asks for it later. */
export class Postponed extends MillraceError {}

/** Sends when the host's turn has come, and again after each pause that the service asks for. */
export async function paced<Result>(
  { url, rateLimit }: Pick<ConfigOf<typeof http>, 'url' | 'rateLimit'>,
  step: Step,
  send: () => Promise<Result>,
): Promise<Result> {
  const host = rateLimit && URL.parse(url)?.host;
  if (!rateLimit || !host) return send();
  for (let repeats = 0; ; repeats++) {
    await step.pacing.turn(host, (rateLimit.seconds * 1000) / rateLimit.requests, step.signal);
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      const pauseMs = error.retryAfterMs ?? 1000 * 2 ** repeats;
      await step.pacing.hold(host, pauseMs);
      if (repeats === MOST_REPEATS || pauseMs > LIMITS.retryAfterSeconds * 1000) throw error;
    }
  }
}
