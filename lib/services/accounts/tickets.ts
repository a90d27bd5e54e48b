import { createHmac } from 'node:crypto';
import { hashToken } from '@/lib/platform/crypto';
import type { Database } from '@/lib/platform/database';
import { type Account, subjectOf } from './sessions';

const MINUTES = { reset: 60, connect: 10 };

type Purpose = keyof typeof MINUTES;

/** Signed leave to do one thing to one account. It lapses soon, and with any change of the password. */
export function createTickets({ read }: Database['unscoped'], sessionKey: string) {
  function sign(purpose: Purpose, user: Account, end: number): string {
    const signature = createHmac('sha256', sessionKey).update(`${purpose} ${subjectOf(user)} ${end}`);
    return `${user.id}.${end}.${signature.digest('base64url')}`;
  }

  return {
    issue(purpose: Purpose, user: Account) {
      const end = Date.now() + MINUTES[purpose] * 60_000;
      return { ticket: sign(purpose, user, end), expiresAt: new Date(end) };
    },

    async holder(purpose: Purpose, ticket: string) {
      const [, id, end] = /^(\w+)\.(\d+)\./.exec(ticket) ?? [];
      if (!id || Number(end) <= Date.now()) return undefined;
      const found = await read(({ user }) => user.findUnique({ where: { id } }));
      // Hashes are compared, so the time taken says nothing about the signature.
      return found && hashToken(sign(purpose, found, Number(end))) === hashToken(ticket) ? found : undefined;
    },
  };
}

export type Tickets = ReturnType<typeof createTickets>;
