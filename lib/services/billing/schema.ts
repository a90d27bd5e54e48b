import { z } from 'zod';
import { planView } from '../plans/schema';
import { month, statementSummary } from '../statements/schema';

const time = z.iso.datetime();

const standing = z.object({
  status: z.string().nullable().describe("Stripe's status of the subscription. Null if there never was one."),
  stopsAt: time.nullable().describe('When new runs stop, or stopped, for want of a subscription in good standing.'),
});

export const billingView = standing
  .extend({
    workspace: z.string().describe('Its name.'),
    plan: planView.nullable(),
    cancelsAt: time.nullable(),
    canSubscribe: z.boolean(),
    hasCustomer: z.boolean().describe('It has subscribed, so it has a portal and may have invoices.'),
  })
  .meta({ id: 'Billing' });

export const invoiceView = z.object({
  id: z.string(),
  number: z.string().nullable(),
  status: z.string(),
  month,
  totalCents: z.int(),
  url: z.string().nullable(),
  createdAt: time,
});

export const reconciledMonth = z.object({
  month,
  statementCents: z.int().describe('From the ledger, now.'),
  carriedCents: z.int().describe('What earlier invoices left unbilled, or, if negative, billed already.'),
  reportedCents: z.int().nullable().describe('The last total that Stripe accepted.'),
  meteredCents: z.int().nullable().describe("The last total that was read back from Stripe's meter."),
  invoicedCents: z.int().nullable(),
  state: z.enum(['agrees', 'reporting', 'rejected', 'invoiced', 'carried', 'unsubscribed']),
  error: z.string().nullable(),
});

export const accountSummary = standing.extend({
  ...statementSummary.omit({ open: true }).shape,
  id: z.string(),
  name: z.string(),
  planId: z.string().nullable(),
  reconciled: reconciledMonth.nullable(),
  problem: z.string().nullable().describe('Why the last exchange with Stripe failed.'),
});

export const overview = z.object({
  stripe: z.boolean().describe('It is set up.'),
  totalCents: statementSummary.shape.totalCents,
  failing: z
    .array(z.object({ id: z.string(), name: z.string(), problem: z.string() }))
    .describe('The workspaces whose last exchange with Stripe failed.'),
});

export type BillingView = z.infer<typeof billingView>;
export type InvoiceView = z.infer<typeof invoiceView>;
export type ReconciledMonth = z.infer<typeof reconciledMonth>;
export type AccountSummary = z.infer<typeof accountSummary>;
export type Overview = z.infer<typeof overview>;
