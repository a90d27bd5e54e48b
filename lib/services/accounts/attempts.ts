import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { MillraceError } from '@/lib/errors';

async function consume(limiter: RateLimiterMemory, key: string): Promise<void> {
  await limiter.consume(key).catch((refusal) => {
    if (!(refusal instanceof RateLimiterRes)) throw refusal;
    const retryAfterMs = refusal.msBeforeNext;
    const message = `Too many attempts. Try again in ${Math.ceil(retryAfterMs / 1000)} seconds.`;
    throw new MillraceError('TOO_MANY_ATTEMPTS', message, { retryAfterMs });
  });
}

/** Limits guesses at each address, and the hashing that all callers together can ask for. */
export function createAttempts() {
  const byEmail = new RateLimiterMemory({ points: 10, duration: 300 });
  const inAll = new RateLimiterMemory({ points: 120, duration: 60 });
  return {
    async count(email: string): Promise<void> {
      // A known address is judged first, so that hammering one does not use up everyone's share.
      // A new one is judged last, so that the share also bounds how many addresses are remembered.
      const isKnown = (await byEmail.get(email)) !== null;
      if (isKnown) await consume(byEmail, email);
      await consume(inAll, '');
      if (!isKnown) await consume(byEmail, email);
    },
    clear: (email: string) => byEmail.delete(email),
  };
}
