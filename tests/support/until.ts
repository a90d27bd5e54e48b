import { setTimeout as sleep } from 'node:timers/promises';

export async function until<T>(check: () => T | Promise<T>, what: string, limitMs = 20_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + limitMs; Date.now() < end; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}
