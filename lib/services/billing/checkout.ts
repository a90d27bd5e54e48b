import { MillraceError } from '@/lib/errors';
import type { Store } from '../store';
import { describeWorkspace } from '../workspaces';
import { isLive, readAccount } from './standing';
import { isMissing, type StripeAccount } from './stripe';

export interface Visit {
  /** Where Stripe sends the person back to. */
  origin: string;
  email: string | undefined;
}

/** A customer that Stripe no longer has is replaced, and what was copied of it goes too. */
async function ensureCustomer(store: Store, { client }: StripeAccount, email: string | undefined): Promise<string> {
  const { customers } = await client();
  const known = (await readAccount(store))?.customerId;
  const found =
    known &&
    (await customers.retrieve(known).catch((error) => {
      if (!isMissing(error)) throw error;
    }));
  if (found && !found.deleted) return found.id;

  const { name } = await describeWorkspace(store);
  const { id } = await customers.create({ name, email, metadata: { millrace_workspace: store.workspaceId } });
  await store.write(async ({ billingAccount, billedMonth, invoice, meterReport }) => {
    await billingAccount.updateMany({ data: { customerId: id } });
    await billedMonth.deleteMany();
    await invoice.deleteMany();
    await meterReport.deleteMany();
  });
  return id;
}

/**
 * Gives the address of Stripe's page, or nothing if there is a subscription already. The caller holds the account, so
 * that two tabs cannot make two.
 */
export async function openCheckout(
  store: Store,
  stripe: StripeAccount,
  refresh: () => Promise<unknown>,
  { origin, email }: Visit,
): Promise<string | undefined> {
  const { sessions } = (await stripe.client()).checkout;
  const { priceId } = await stripe.catalogue();
  const customer = await ensureCustomer(store, stripe, email);
  // In this order, a session that is completed meanwhile shows as one or the other.
  const open = (await sessions.list({ customer, status: 'open' })).data.find(({ mode }) => mode === 'subscription');
  await refresh();
  if (isLive((await readAccount(store))?.status ?? null)) return undefined;

  const { url } =
    open ??
    (await sessions.create({
      mode: 'subscription',
      customer,
      client_reference_id: store.workspaceId,
      line_items: [{ price: priceId }],
      // Stripe's periods are then the statements' months.
      subscription_data: { billing_cycle_anchor_config: { day_of_month: 1, hour: 0, minute: 0, second: 0 } },
      success_url: `${origin}/billing?returned=1`,
      cancel_url: `${origin}/billing`,
    }));
  if (!url) throw new Error('Stripe gave a Checkout session without an address.');
  return url;
}

export async function openPortal(store: Store, stripe: StripeAccount, { origin }: Visit): Promise<string> {
  const customer = (await readAccount(store))?.customerId;
  if (!customer) throw new MillraceError('NOT_SUBSCRIBED', 'This workspace has never subscribed. Subscribe first.');
  const session = { customer, configuration: await stripe.portalId(), return_url: `${origin}/billing?returned=1` };
  return (await (await stripe.client()).billingPortal.sessions.create(session)).url;
}
