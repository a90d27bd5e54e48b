import type { Log } from '@/lib/platform/log';
import type { createAlerts } from '../alerts';
import type { Store } from '../store';
import { dayOf } from '../usage/days';
import { nameOf, namesIn } from '../usage/names';
import type { Balance } from './books';
import { type Cap, describeUse, periodOf, remedyFor, shareUsed } from './cap';

const WARNING_SHARE = 0.8;
/** Calls that settle within this time share one look at their caps. */
const GATHER_MS = 200;

/** Each alert comes once in a period, and anew after the cap was changed. */
export function createWarnings(
  store: Store,
  alerts: ReturnType<typeof createAlerts>,
  balanceOf: (cap: Cap) => Promise<Balance>,
  log: Log,
) {
  const due = new Map<string, Cap>();
  const failed = (err: unknown) => log.warn({ err }, 'the alert of a cap could not be raised');

  async function warn(cap: Cap, hasRefused: boolean): Promise<void> {
    const { spent } = await balanceOf(cap);
    const share = hasRefused ? 1 : shareUsed(cap, spent);
    if (share < WARNING_SHARE) return;
    const { start, end } = periodOf(cap, Date.now());
    const isReached = share >= 1;
    const subject = `${cap.kind === 'channel' ? 'Daily' : 'Monthly'} cap "${nameOf(cap.scope, await namesIn(store))}"`;
    const outlook = isReached
      ? `Calls that do not fit are refused. ${remedyFor(cap)}`
      : 'Runs stop when it is reached.';
    await alerts.raise({
      key: `cap/${cap.scope}/${dayOf(start)}/${cap.changedAt}/${isReached ? 100 : 80}`,
      title: `${subject} ${isReached ? 'is reached' : 'is 80% used'}`,
      body: `${describeUse(cap, spent)} are used. ${outlook} It begins anew on ${dayOf(end)}, at 00:00 UTC.`,
      link: '/usage/caps',
    });
  }

  function warnOfDue(): void {
    for (const cap of due.values()) warn(cap, false).catch(failed);
    due.clear();
  }

  return {
    failed,
    reached: (cap: Cap) => warn(cap, true).catch(failed),
    review(caps: Cap[]): void {
      if (due.size === 0 && caps.length > 0) setTimeout(warnOfDue, GATHER_MS).unref();
      for (const cap of caps) due.set(cap.scope, cap);
    },
  };
}
