import { MillraceError } from '@/lib/errors';
import type { Sql } from '@/lib/platform/database';
import type { Services } from '@/lib/services';
import { isLive, MISSING } from '@/lib/services/billing/standing';
import { isFromStripe, unavailable } from '@/lib/services/billing/stripe';

const READ = 'SELECT "customerId", "status" FROM "BillingAccount" WHERE "workspaceId" = ?';

/** Fails unless Stripe has nothing left to bill the workspace for, and no page open on which it could still subscribe. */
export async function checkUnsubscribed(sql: Sql, services: Services, workspaceId: string): Promise<void> {
  const read = async () =>
    (await sql.query<{ customerId: string | null; status: string | null }>(READ, [workspaceId]))[0];
  const { stripe } = services.billing;
  const { customerId: customer, status } = (await read()) ?? {};
  if (stripe && customer && status !== MISSING) {
    try {
      const { sessions } = (await stripe.client()).checkout;
      for (const { id } of (await sessions.list({ customer, status: 'open' })).data) await sessions.expire(id);
    } catch (error) {
      throw isFromStripe(error) ? unavailable(error) : error;
    }
    // Stripe's word of now counts, and the last usage must have reached it.
    if (!(await services.workspace(workspaceId).billing.sync())) throw unavailable();
  }
  if (!isLive((await read())?.status ?? null)) return;
  const message = `This workspace has a subscription, which Stripe would go on billing (customer ${customer}). Cancel it, and erase the workspace once it has ended.`;
  throw new MillraceError('SUBSCRIPTION_LIVE', message);
}
