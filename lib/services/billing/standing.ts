import { MillraceError } from '@/lib/errors';
import { DAY_MS } from '@/lib/time';
import type { createAlerts } from '../alerts';
import type { Store } from '../store';
import { dayOf } from '../usage/days';

export type Alerts = ReturnType<typeof createAlerts>;

export interface Account {
  needsSubscription: number;
  neededSince: number | null;
  graceDays: number;
  customerId: string | null;
  status: string | null;
  cancelsAt: number | null;
  lapsedAt: number | null;
}

const COLUMNS = '"needsSubscription", "neededSince", "graceDays", "customerId", "status", "cancelsAt", "lapsedAt"';

/** The status of a customer that this key's Stripe account does not have, as after a change from test keys to live ones. */
export const MISSING = 'missing';

export const isGood = (status: string | null) => status === 'active' || status === 'trialing';

/** It can still be invoiced, so a second subscription would bill the same meter again. */
export const isLive = (status: string | null) =>
  status !== null && !['canceled', 'incomplete_expired', MISSING].includes(status);

export const readAccount = async (store: Store) => (await store.select<Account>('BillingAccount', COLUMNS))[0];

/** When the grace period ends, if one is running or has run out. */
export function stopsAt(account: Account | undefined): number | null {
  if (!account || account.neededSince === null || isGood(account.status)) return null;
  return Math.max(account.neededSince, account.lapsedAt ?? 0) + account.graceDays * DAY_MS;
}

export function createStanding(store: Store, hasStripe: boolean) {
  const stops = store.recent('billing', { load: async () => stopsAt(await readAccount(store)) });
  return {
    /** Fails once the grace period is over. */
    async check(): Promise<void> {
      const end = hasStripe ? await stops.get('') : null;
      if (end === null || end > Date.now()) return;
      const message = 'This workspace is stopped until its subscription is paid. An owner can do that under Billing.';
      throw new MillraceError('SUBSCRIPTION_LAPSED', message);
    },
    forget: () => stops.forget(''),
  };
}

/** Warns when a grace period begins, on its last day, and when it is over. Gives the time of the next warning. */
export async function warnOfStop(account: Account, alerts: Alerts): Promise<number | null> {
  const end = stopsAt(account);
  if (end === null) return null;
  const left = end - Date.now();
  const when = `${dayOf(end)} at ${new Date(end).toISOString().slice(11, 16)} UTC`;
  const cause = isLive(account.status) ? 'The subscription is not paid.' : 'This workspace has no subscription.';
  const [stage, title, next] =
    left <= 0
      ? ['stopped', 'New runs have stopped', null]
      : left <= DAY_MS
        ? ['last-day', `New runs stop within a day, on ${when}`, end]
        : ['begun', `New runs stop on ${when}`, end - DAY_MS];
  const body = `${cause} An owner can put that right under Billing. Nothing is deleted.`;
  await alerts.raise({ key: `billing/${end}/${stage}`, title, body, link: '/billing' });
  return next;
}
