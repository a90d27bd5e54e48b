import type Stripe from 'stripe';
import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { Platform } from '@/lib/platform';
import { isFromStripe, type StripeAccount, unavailable } from './stripe';

const METER_ERRORS = ['v1.billing.meter.error_report_triggered', 'v1.billing.meter.no_meter_found'] as const;
type MeterErrors = Extract<Stripe.V2.Core.Event, { type: (typeof METER_ERRORS)[number] }>;

/** All that is taken from an event, of either format and any API version. The facts are then read from Stripe. */
const hint = z.object({
  id: z.string(),
  type: z.string(),
  data: z
    .object({ object: z.object({ customer: z.string() }) })
    .optional()
    .catch(undefined),
});

const MAKE_DUE = 'UPDATE "BillingAccount" SET "dueAt" = ? WHERE "customerId" = ?';
const REJECT = `UPDATE "MeterReport" SET "state" = 'rejected', "error" = ?, "changedAt" = ?
  WHERE "id" = ? AND "state" IN ('pending', 'sent')`;

function verified({ webhooks }: Stripe, secrets: string[], body: Buffer, signature = '') {
  const isSigned = secrets.some((secret) => {
    try {
      return webhooks.signature?.verifyHeader(body, signature, secret, webhooks.DEFAULT_TOLERANCE);
    } catch {
      return false;
    }
  });
  if (!isSigned) {
    const message = 'The Stripe-Signature header does not match this body, or is too old. Check STRIPE_WEBHOOK_SECRET.';
    throw new MillraceError('INVALID_SIGNATURE', message);
  }
  try {
    return hint.parse(JSON.parse(body.toString()));
  } catch {
    throw new MillraceError('INVALID_REQUEST', 'The request body is not a Stripe event.');
  }
}

/** The event names only a sample of the reports at fault. The others are found when the meter is read back. */
async function noteMeterErrors({ database, log }: Platform, stripe: Stripe, eventId: string): Promise<void> {
  const { data } = (await stripe.v2.core.events.retrieve(eventId).catch((error) => {
    throw isFromStripe(error) ? unavailable(error) : error;
  })) as MeterErrors;
  log.warn({ eventId, summary: data.developer_message_summary }, 'Stripe rejected meter events');
  const rejections = data.reason.error_types.flatMap(({ sample_errors }) =>
    sample_errors.map(({ error_message, request }) => ({
      sql: REJECT,
      params: [error_message, new Date(), request?.identifier?.split('/')[0] ?? ''],
    })),
  );
  if (rejections.length > 0) await database.sql.transact(rejections);
}

/** Makes the workspace that the event is about due for its turn with Stripe. */
export async function receiveWebhook(platform: Platform, account: StripeAccount, body: Buffer, signature?: string) {
  const stripe = await account.client();
  const { id, type, data } = verified(stripe, account.webhookSecrets, body, signature);
  if (METER_ERRORS.some((name) => name === type)) await noteMeterErrors(platform, stripe, id);
  if (data) await platform.database.sql.transact([{ sql: MAKE_DUE, params: [new Date(), data.object.customer] }]);
}
