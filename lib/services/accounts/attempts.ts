import { MillraceError } from '@/lib/errors';
import { hashToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { type Allowance, createTallies } from '../tallies';

const IN_ALL = { key: 'password', count: 120, seconds: 60 };
const byEmail = (email: string) => ({ key: `password/${hashToken(email)}`, count: 10, seconds: 300 });

/** Limits guesses at each address, and the hashing that all callers together can ask for. */
export function createAttempts(sql: Sql) {
  const tallies = createTallies(sql);

  async function use(allowance: Allowance): Promise<void> {
    const retryAfterMs = await tallies.use(allowance);
    if (retryAfterMs === undefined) return;
    const message = `Too many attempts. Try again in ${Math.ceil(retryAfterMs / 1000)} seconds.`;
    throw new MillraceError('TOO_MANY_ATTEMPTS', message, { retryAfterMs });
  }

  return {
    async count(email: string): Promise<void> {
      // A known address is judged first, so that hammering one does not use up everyone's share.
      // A new one is judged last, so that the share also bounds how many addresses are remembered.
      const own = byEmail(email);
      for (const allowance of (await tallies.has(own.key)) ? [own, IN_ALL] : [IN_ALL, own]) await use(allowance);
    },
    clear: (email: string) => tallies.clear(byEmail(email).key),
  };
}
