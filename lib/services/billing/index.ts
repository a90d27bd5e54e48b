import type { Platform } from '@/lib/platform';
import { Sweeper } from '@/lib/platform/sweeper';
import { createPlans } from '../plans';
import type { Statements } from '../statements';
import type { AccountSummary, Overview } from './schema';
import { endAllStops } from './stops';
import { isFromStripe, openStripe } from './stripe';
import { receiveWebhook } from './webhook';
import { type Billing, notSetUp } from './workspace';

const DUE = `SELECT "workspaceId" FROM "BillingAccount" WHERE "dueAt" <= ? AND ("heldUntil" IS NULL OR "heldUntil" <= ?)
  ORDER BY "dueAt" LIMIT 4`;
const WORKSPACES = `SELECT "id", "name", "planId", "problem" FROM "Workspace"
  LEFT JOIN "BillingAccount" ON "workspaceId" = "id" ORDER BY "id"`;

/** The operator's side of billing, which sees all workspaces. */
export function createCollection(
  platform: Platform,
  workspace: (id: string) => { billing: Billing; statements: Statements },
) {
  const { settings, database, log } = platform;
  const stripe = settings.stripe && openStripe(settings.stripe);

  const sweeper = new Sweeper(
    async (warn) => {
      const due = await database.sql.query<{ workspaceId: string }>(DUE, [new Date(), new Date()]);
      // Stripe's failures are logged where they happen.
      const report = (error: Error) => isFromStripe(error.cause) || warn(error);
      await Promise.all(due.map(({ workspaceId }) => workspace(workspaceId).billing.takeTurn().catch(report)));
      return due.length > 0;
    },
    (err) => log.error({ err }, 'A workspace could not be brought into step with Stripe'),
  );

  return {
    stripe,
    plans: createPlans(database, (id) => workspace(id).billing.standing.forget()),

    /** Reports usage and warns of lapses from now on. Gives the way to stop. */
    start(): () => Promise<void> {
      if (stripe) void sweeper.look();
      else database.sql.transact([endAllStops()]).catch((err) => log.warn({ err }, 'Billing stops could not be ended'));
      return () => sweeper.stop();
    },

    async receive(body: Buffer, signature: string | undefined): Promise<void> {
      if (!stripe) throw notSetUp();
      await receiveWebhook(platform, stripe, body, signature);
      // Not waited for: Stripe answers a failed `invoice.created` by holding back all of the account's invoices.
      void sweeper.look();
    },

    /** Every workspace's statement for a month, and how it stands with Stripe. */
    async overview(month: string): Promise<Overview> {
      const rows = await database.sql.query<Pick<AccountSummary, 'id' | 'name' | 'planId' | 'problem'>>(WORKSPACES, []);
      const items: AccountSummary[] = [];
      for (const row of rows) {
        const { billing, statements } = workspace(row.id);
        const { runs, calls, modelNanos, totalCents } = await statements.get(month);
        const { status, stopsAt, hasCustomer } = await billing.describe();
        const reconciled = (hasCustomer && (await billing.reconcile()).find((one) => one.month === month)) || null;
        items.push({ ...row, month, runs, calls, modelNanos, totalCents, status, stopsAt, reconciled });
      }
      return { stripe: stripe !== undefined, items };
    },
  };
}
