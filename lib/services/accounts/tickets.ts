import { isSameToken, sign } from '@/lib/platform/crypto';
import type { Database } from '@/lib/platform/database';
import { type Account, subjectOf } from './sessions';

const MINUTES = { reset: 60, connect: 10 };

type Purpose = keyof typeof MINUTES;

/** Signed leave to do one thing to one account. It lapses soon, and with any change of the password. */
export function createTickets({ read }: Database['unscoped'], sessionKey: string) {
  function ticketFor(purpose: Purpose, user: Account, end: number): string {
    const signature = sign(sessionKey, `${purpose} ${subjectOf(user)} ${end}`);
    return `${user.id}.${end}.${signature}`;
  }

  return {
    issue(purpose: Purpose, user: Account) {
      const end = Date.now() + MINUTES[purpose] * 60_000;
      return { ticket: ticketFor(purpose, user, end), expiresAt: new Date(end) };
    },

    async holder(purpose: Purpose, ticket: string) {
      const [, id, end] = /^(\w+)\.(\d+)\./.exec(ticket) ?? [];
      if (!id || Number(end) <= Date.now()) return undefined;
      const found = await read(({ user }) => user.findUnique({ where: { id } }));
      return found && isSameToken(ticket, ticketFor(purpose, found, Number(end))) ? found : undefined;
    },
  };
}

export type Tickets = ReturnType<typeof createTickets>;
