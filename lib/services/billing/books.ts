import type { BilledMonth, Invoice, MeterReport } from '@/generated/sqlite/client';
import { endOf, monthOf } from '@/lib/months';
import { DAY_MS } from '@/lib/time';
import type { Store } from '../store';

/** Stripe keeps an invoice in draft for 72 hours at most. */
const SETTLED_AFTER_MS = 4 * DAY_MS;

export const isLongOver = (month: string) => Date.now() >= endOf(month) + SETTLED_AFTER_MS;

export interface Balance {
  month: string;
  statementCents: number;
  /** Null until it has an invoice. */
  invoicedCents: number | null;
  carriedCents: number;
  /** What the month's meter should read. */
  dueCents: number;
  /** Nothing more can be invoiced for it. */
  settled: boolean;
}

/**
 * Stripe never bills usage that reaches it after the invoice. So whatever a settled month's invoices missed, or billed
 * too much, is carried into the next month's total, and the invoices always add up to the statements.
 */
export function balance(months: Pick<BilledMonth, 'month' | 'statementCents'>[], invoices: Invoice[]): Balance[] {
  let carried = 0;
  return months.map(({ month, statementCents: stated }) => {
    // The drafts of an unpaid subscription stay drafts, and can still be collected.
    const own = invoices.filter(
      ({ periodStart, status }) =>
        monthOf(periodStart.getTime()) === month && (status !== 'draft' || isLongOver(month)),
    );
    const statementCents = Number(stated);
    const invoiced = own.reduce((sum, { meteredCents }) => sum + Number(meteredCents), 0);
    const settled = isLongOver(month) || own.some(({ periodEnd }) => periodEnd.getTime() >= endOf(month));
    const carriedCents = settled ? carried : carried - invoiced;
    // An unsettled month is expected to bill what it is due, so that no later month bills that too.
    const dueCents = Math.max(statementCents + carriedCents, 0);
    carried += statementCents - invoiced - (settled ? 0 : dueCents);
    return { month, statementCents, invoicedCents: own.length > 0 ? invoiced : null, carriedCents, dueCents, settled };
  });
}

export interface Books {
  months: BilledMonth[];
  invoices: Invoice[];
  /** Newest first. */
  reports: MeterReport[];
}

export const readBooks = (store: Store): Promise<Books> =>
  store.read(async ({ billedMonth, invoice, meterReport }) => ({
    months: await billedMonth.findMany({ orderBy: { month: 'asc' } }),
    invoices: await invoice.findMany({ orderBy: { createdAt: 'desc' } }),
    reports: await meterReport.findMany({ orderBy: [{ at: 'desc' }, { id: 'desc' }] }),
  }));
