import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import { monthOf } from '@/lib/months';
import type { Platform } from '@/lib/platform';
import { createTallies } from '../tallies';
import { describeWorkspace } from '../workspaces';
import { openCheckout, openPortal, type Visit } from './checkout';
import { reconcile } from './reconcile';
import type { BillingView, InvoiceView } from './schema';
import { createStanding, isLive, MISSING, readAccount, stopsAt } from './standing';
import { isFromStripe, type StripeAccount, unavailable } from './stripe';
import { createSync, type SyncParts } from './sync';

interface Parts extends Omit<SyncParts, 'stripe' | 'sql' | 'changed'> {
  stripe: StripeAccount | undefined;
  platform: Platform;
}

const iso = (time: number | null | undefined) => (time ? new Date(time).toISOString() : null);

export const notSetUp = () =>
  new MillraceError(
    'STRIPE_NOT_SET_UP',
    'This installation takes no payments. The operator can set STRIPE_SECRET_KEY.',
  );

/** One workspace's side of billing. */
export function createBilling({ stripe, platform, ...parts }: Parts) {
  const { store, statements } = parts;
  const {
    log,
    settings,
    database: { sql },
  } = platform;
  const standing = createStanding(store, stripe !== undefined);

  async function withStripe<Result>(
    work: (account: StripeAccount, sync: ReturnType<typeof createSync>) => Promise<Result>,
  ) {
    if (!stripe) throw notSetUp();
    try {
      return await work(stripe, createSync({ ...parts, sql, stripe, changed: standing.forget }));
    } catch (error) {
      if (!isFromStripe(error)) throw error;
      log.warn({ workspaceId: store.workspaceId, reason: error.message }, 'A request to Stripe failed');
      throw unavailable(error);
    }
  }

  /** All workspaces share the operator's rate limit at Stripe. */
  const onRequest: typeof withStripe = async (work) => {
    const limit = { key: `stripe/${store.workspaceId}`, count: LIMITS.stripeVisitsPerMinute, seconds: 60 };
    if (await createTallies(sql).use(limit)) {
      throw new MillraceError('TOO_MANY_ATTEMPTS', 'This workspace has asked Stripe too often. Try again in a minute.');
    }
    return withStripe(work);
  };

  const returning = (visit: Visit) => ({ ...visit, origin: settings.publicUrl ?? visit.origin });

  const sync: Parameters<typeof withStripe<boolean>>[0] = async (_, { alone, exchange }) =>
    !(await readAccount(store)) || alone(exchange);

  async function describe(): Promise<BillingView> {
    const account = await readAccount(store);
    const period = await store.read(({ planPeriod }) => planPeriod.findFirst({ orderBy: { since: 'desc' } }));
    const paying = stripe && account;
    return {
      workspace: (await describeWorkspace(store)).name,
      plan: JSON.parse(period?.plan ?? 'null'),
      status: paying?.status ?? null,
      stopsAt: iso(stopsAt(paying)),
      cancelsAt: iso(paying?.cancelsAt),
      canSubscribe: Boolean(paying?.needsSubscription && !isLive(paying.status)),
      hasCustomer: Boolean(paying?.status && paying.status !== MISSING),
    };
  }

  return {
    standing,
    describe,

    checkout: (visit: Visit) =>
      onRequest(async (account, { alone, exchange }) => {
        if (!(await readAccount(store))?.needsSubscription) {
          throw new MillraceError('NOTHING_TO_SUBSCRIBE_TO', 'This workspace is on no plan that needs a subscription.');
        }
        const url = await alone(() => openCheckout(store, account, exchange, returning(visit)));
        if (url) return url;
        throw new MillraceError('ALREADY_SUBSCRIBED', 'This workspace has a subscription. Manage it in the portal.');
      }),

    portal: (visit: Visit) => onRequest((account) => openPortal(store, account, returning(visit))),

    /** Comes into step with Stripe now. Gives whether it has accepted every total that is due. */
    sync: () => withStripe(sync),
    syncOnRequest: () => onRequest(sync),

    /** The same, unless another process is at it. */
    takeTurn: () => withStripe((_, { takeTurn }) => takeTurn()),

    async invoices(): Promise<InvoiceView[]> {
      const rows = await store.read(({ invoice }) => invoice.findMany({ orderBy: { createdAt: 'desc' } }));
      return rows.map(({ id, number, status, periodStart, totalCents, url, createdAt }) => ({
        id,
        number,
        status,
        month: monthOf(periodStart.getTime()),
        totalCents: Number(totalCents),
        url,
        createdAt: createdAt.toISOString(),
      }));
    },

    reconcile: async () => reconcile(store, statements, isLive((await readAccount(store))?.status ?? null)),
  };
}

export type Billing = ReturnType<typeof createBilling>;
