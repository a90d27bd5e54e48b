import type { Platform } from '@/lib/platform';
import { AFTER_ALL_IDS } from '@/lib/platform/ids';
import { Sweeper } from '@/lib/platform/sweeper';
import { allPages, type Page, type PageRequest, toPage } from '../paging';
import { createPlans } from '../plans';
import { priceMonths } from '../statements/months';
import type { AccountSummary, Overview } from './schema';
import { endAllStops } from './stops';
import { isFromStripe, openStripe } from './stripe';
import { receiveWebhook } from './webhook';
import { type Billing, notSetUp } from './workspace';

const DUE = `SELECT "workspaceId" FROM "BillingAccount" WHERE "dueAt" <= ? AND ("heldUntil" IS NULL OR "heldUntil" <= ?)
  ORDER BY "dueAt" LIMIT 4`;
const WORKSPACES = `SELECT "id", "name", "planId", "problem" FROM "Workspace"
  LEFT JOIN "BillingAccount" ON "workspaceId" = "id" WHERE "id" < ? ORDER BY "id" DESC LIMIT ?`;
const AT_ONCE = 128;

/** The operator's side of billing, which sees all workspaces. */
export function createCollection(platform: Platform, workspace: (id: string) => { billing: Billing }) {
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

  async function workspaces(page: PageRequest) {
    type Row = Pick<AccountSummary, 'id' | 'name' | 'planId' | 'problem'>;
    return toPage(await database.sql.query<Row>(WORKSPACES, [page.before ?? AFTER_ALL_IDS, page.limit + 1]), page);
  }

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

    /** A page of workspaces, newest first, with their statements for a month and how they stand with Stripe. */
    async accounts(month: string, page: PageRequest): Promise<Page<AccountSummary>> {
      const { items: rows, next } = await workspaces(page);
      const priced = await priceMonths(
        database.sql,
        rows.map(({ id }) => id),
        month,
      );
      const items = rows.map(async (row, index) => {
        const { billing } = workspace(row.id);
        const { periods: _, ...sums } = priced[index] as (typeof priced)[number];
        const { status, stopsAt, hasCustomer } = await billing.describe();
        const reconciled = (hasCustomer && (await billing.reconcile()).find((one) => one.month === month)) || null;
        return { ...row, month, ...sums, status, stopsAt, reconciled };
      });
      return { items: await Promise.all(items), next };
    },

    /** What all workspaces come to in a month, and those whose last exchange with Stripe failed. */
    async overview(month: string): Promise<Overview> {
      const all: Overview = { stripe: stripe !== undefined, totalCents: 0, failing: [] };
      for await (const rows of allPages(workspaces, AT_ONCE)) {
        const priced = await priceMonths(
          database.sql,
          rows.map(({ id }) => id),
          month,
        );
        for (const { totalCents } of priced) all.totalCents += totalCents;
        for (const { id, name, problem } of rows) if (problem) all.failing.push({ id, name, problem });
      }
      return all;
    },
  };
}
