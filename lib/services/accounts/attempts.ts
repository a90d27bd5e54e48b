import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { hashToken } from '@/lib/platform/crypto';
import type { Sql } from '@/lib/platform/database';
import { type Allowance, createTallies } from '../tallies';

/** How often each may be tried for one e-mail address. */
const KINDS = { password: { count: 10, seconds: 300 }, reset: { count: 3, seconds: 900 } };

const byEmail = (kind: keyof typeof KINDS, email: string) => ({ key: `${kind}/${hashToken(email)}`, ...KINDS[kind] });

/** Limits guesses at each address, the mail that it can be sent, and the work that all callers together can ask for. */
export function createAttempts(sql: Sql) {
  const tallies = createTallies(sql);

  async function use(allowance: Allowance): Promise<void> {
    const retryAfterMs = await tallies.use(allowance);
    if (retryAfterMs === undefined) return;
    const seconds = Math.ceil(retryAfterMs / 1000);
    const wait = seconds > 120 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} seconds`;
    throw new MillraceError('TOO_MANY_ATTEMPTS', `Too many attempts. Try again in ${wait}.`, { retryAfterMs });
  }

  return {
    /** `client` is the caller's network address. One client can use only half of everyone's share. */
    async count(kind: keyof typeof KINDS, email: string, client?: string): Promise<void> {
      const shares: Allowance[] = [{ key: kind, count: 120, seconds: 60 }];
      if (client) shares.unshift({ key: `${kind}/from/${client}`, count: 60, seconds: 60 });
      // A known address is judged first, so that hammering one does not use up everyone's share.
      // A new one is judged last, so that the share also bounds how many addresses are remembered.
      const own = byEmail(kind, email);
      for (const allowance of (await tallies.has(own.key)) ? [own, ...shares] : [...shares, own]) await use(allowance);
    },

    countInvitation: (workspaceId: string) =>
      use({ key: `invitation/${workspaceId}`, count: LIMITS.invitationsPerDay, seconds: 86_400 }),

    clear: (email: string) => tallies.clear(byEmail('password', email).key),
  };
}
