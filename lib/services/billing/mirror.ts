import type Stripe from 'stripe';
import { monthsBetween } from '@/lib/months';
import type { Store } from '../store';
import { type Account, isGood, isLive, MISSING } from './standing';
import { STARTER_CAP } from './starter';
import { isMissing, type StripeAccount } from './stripe';

/** The time in which a subscription bills the meter. */
export interface Cover {
  from: number;
  to: number;
}

const ALL = { limit: 10_000 };

const dateOf = (seconds: number | null | undefined) => (seconds ? new Date(seconds * 1000) : null);

const coverOf = ({ start_date, ended_at }: Stripe.Subscription): Cover => ({
  from: start_date * 1000,
  to: ended_at ? ended_at * 1000 : Number.POSITIVE_INFINITY,
});

function toRow(invoice: Stripe.Invoice, priceId: string) {
  const lines = invoice.lines.data.filter(({ pricing }) => pricing?.price_details?.price === priceId);
  return {
    number: invoice.number,
    status: invoice.status ?? 'draft',
    periodStart: new Date(invoice.period_start * 1000),
    periodEnd: new Date(invoice.period_end * 1000),
    meteredCents: BigInt(lines.reduce((sum, { amount }) => sum + amount, 0)),
    totalCents: BigInt(invoice.total),
    url: invoice.hosted_invoice_url ?? null,
    createdAt: new Date(invoice.created * 1000),
  };
}

/** The grace period begins when good standing ends, and neither a later status nor a failed new start restarts it. */
function lapseOf({ status, lapsedAt }: Account, subscription: Stripe.Subscription | undefined): Date | null {
  if (subscription && isGood(subscription.status)) return null;
  if (lapsedAt !== null) return new Date(lapsedAt);
  const wasGood = isGood(status) || (subscription && !subscription.status.startsWith('incomplete'));
  return wasGood ? (dateOf(subscription?.ended_at) ?? new Date()) : null;
}

/**
 * Copies a customer's subscription and invoices as they are now. A webhook only prompts this, which is why one that
 * repeats, comes late or never comes does no harm. Gives the covers, newest first, and the months that they touch.
 */
export async function mirror(store: Store, account: Account, customer: string, { client, catalogue }: StripeAccount) {
  const { workspaceId } = store;
  const stripe = await client();
  const { priceId } = await catalogue();
  const found = await stripe.subscriptions
    .list({ customer, price: priceId, status: 'all', limit: 100 })
    .autoPagingToArray(ALL)
    .catch((error) => {
      if (!isMissing(error)) throw error;
    });
  const invoices = found ? await stripe.invoices.list({ customer, limit: 100 }).autoPagingToArray(ALL) : undefined;
  for (const { id, lines } of invoices ?? []) {
    if (lines.has_more) lines.data = await stripe.invoices.listLineItems(id, { limit: 100 }).autoPagingToArray(ALL);
  }

  const subscriptions = (found ?? []).sort((a, b) => b.created - a.created);
  const current = subscriptions.find(({ status }) => isLive(status)) ?? subscriptions[0];
  const data = {
    status: found ? (current?.status ?? null) : MISSING,
    cancelsAt: current?.ended_at
      ? null
      : dateOf(current?.cancel_at_period_end ? current.items.data[0]?.current_period_end : current?.cancel_at),
    lapsedAt: lapseOf(account, current),
  };
  await store.write(async ({ billingAccount, invoice, cap }) => {
    // An erased workspace gets no rows back.
    if ((await billingAccount.updateMany({ data })).count === 0 || !invoices) return;
    if (isGood(data.status)) await cap.deleteMany({ where: STARTER_CAP });
    await invoice.deleteMany();
    await invoice.createMany({ data: invoices.map((one) => ({ id: one.id, workspaceId, ...toRow(one, priceId) })) });
  });

  const covers = subscriptions.filter(({ status }) => !status.startsWith('incomplete')).map(coverOf);
  const months = covers.flatMap(({ from, to }) => monthsBetween(from, Math.min(to - 1, Date.now())));
  return { covers, months: new Set(months) };
}
