import type Stripe from 'stripe';
import { MillraceError } from '@/lib/errors';
import { lazily } from '@/lib/platform/lazily';
import type { StripeSettings } from '@/lib/platform/settings';

/** The meter's event name, the price's lookup key, and the mark on the portal's configuration. */
export const CENTS = 'millrace_statement_cents';

export const toSeconds = (time: number) => Math.floor(time / 1000);

/** An error of the SDK, which says what Stripe answered or that it did not. */
export const isFromStripe = (error: unknown): error is Stripe.errors.StripeError =>
  error instanceof Error && 'type' in error && String(error.type).startsWith('Stripe');

export const isMissing = (error: unknown) => isFromStripe(error) && error.code === 'resource_missing';

/** Stripe's own words may quote part of the operator's key, so tenants get these. */
export const unavailable = (cause?: unknown) =>
  new MillraceError('STRIPE_UNAVAILABLE', 'Stripe could not do this. Try again, and tell the operator if it goes on.', {
    transient: true,
    cause,
  });

async function connect({ secretKey, url }: StripeSettings): Promise<Stripe> {
  const { default: Client } = await import('stripe');
  const { hostname: host, port, protocol } = new URL(url);
  const isPlain = protocol === 'http:';
  return new Client(secretKey, {
    host,
    port: port || (isPlain ? 80 : 443),
    protocol: isPlain ? 'http' : 'https',
    timeout: 10_000,
    maxNetworkRetries: 0,
    telemetry: false,
  });
}

async function find<Item>(list: AsyncIterable<Item>, isIt: (item: Item) => boolean): Promise<Item | undefined> {
  for await (const item of list) if (isIt(item)) return item;
  return undefined;
}

/** Millrace does all the pricing. Stripe holds one meter, of cents, and one price, of a cent for each. */
async function ensureCatalogue(stripe: Stripe) {
  const meter =
    (await find(stripe.billing.meters.list({ status: 'active' }), ({ event_name }) => event_name === CENTS)) ??
    (await stripe.billing.meters.create({
      display_name: 'Millrace statement, in cents',
      event_name: CENTS,
      default_aggregation: { formula: 'last' },
    }));
  const price =
    (await stripe.prices.list({ lookup_keys: [CENTS] })).data[0] ??
    (await stripe.prices.create({
      lookup_key: CENTS,
      currency: 'usd',
      unit_amount: 1,
      recurring: { interval: 'month', usage_type: 'metered', meter: meter.id },
      product_data: { name: 'Plan and usage, as on your monthly statement', unit_label: 'cent' },
    }));
  return { meterId: meter.id, priceId: price.id };
}

/** Stripe's default portal may cancel at once, and only a cancellation at the period's end is sure to bill its usage. */
async function ensurePortal({ billingPortal: { configurations } }: Stripe): Promise<string> {
  const { id } =
    (await find(configurations.list({ active: true }), ({ metadata }) => metadata?.purpose === CENTS)) ??
    (await configurations.create({
      metadata: { purpose: CENTS },
      features: {
        customer_update: { enabled: true, allowed_updates: ['name', 'email', 'address', 'tax_id'] },
        invoice_history: { enabled: true },
        payment_method_update: { enabled: true },
        subscription_cancel: { enabled: true, mode: 'at_period_end' },
      },
    }));
  return id;
}

/** The operator's Stripe account. Nothing is loaded or asked until it is needed. */
export function openStripe(settings: StripeSettings) {
  const client = lazily(() => connect(settings));
  return {
    client,
    catalogue: lazily(async () => ensureCatalogue(await client())),
    portalId: lazily(async () => ensurePortal(await client())),
    webhookSecrets: settings.webhookSecrets,
  };
}

export type StripeAccount = ReturnType<typeof openStripe>;
