import type { Balance } from './books';
import type { Cap } from './cap';

/** The calls of one commit all ask for a balance at once, and share one read of it. */
export function createBalances(read: (cap: Cap) => Promise<Balance>) {
  const coming = new Map<string, Promise<Balance>>();
  const seen = new Map<string, Balance>();

  async function readSoon(cap: Cap): Promise<Balance> {
    await new Promise((resolve) => process.nextTick(resolve));
    coming.delete(cap.scope);
    const balance = await read(cap);
    seen.set(cap.scope, balance);
    return balance;
  }

  return {
    /** By a read that begins after the call. */
    now(cap: Cap): Promise<Balance> {
      const balance = coming.get(cap.scope) ?? readSoon(cap);
      coming.set(cap.scope, balance);
      return balance;
    },
    lastSeen: ({ scope }: Cap) => seen.get(scope),
  };
}

export type Balances = ReturnType<typeof createBalances>;
