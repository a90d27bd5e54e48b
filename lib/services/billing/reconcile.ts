import type { Statements } from '../statements';
import type { Store } from '../store';
import { type Balance, type Books, balance, readBooks } from './books';
import type { ReconciledMonth } from './schema';

function reconcileMonth(due: Balance, all: Books['reports'], isSubscribed: boolean): ReconciledMonth {
  const { month, statementCents, carriedCents, invoicedCents, dueCents } = due;
  const reports = all.filter((report) => report.month === month);
  const last = (...states: string[]) => reports.find(({ state }) => states.includes(state));
  const centsOf = (report?: { cents: bigint }) => (report ? Number(report.cents) : null);
  const [latest] = reports;
  // A rejection stays in view until a later report is confirmed.
  const error = last('rejected', 'confirmed')?.error ?? null;

  function stateOf(): ReconciledMonth['state'] {
    if (due.settled) return (invoicedCents ?? 0) === dueCents ? 'invoiced' : 'carried';
    if (!isSubscribed) return 'unsubscribed';
    if (error !== null) return 'rejected';
    return latest?.state === 'confirmed' && centsOf(latest) === dueCents ? 'agrees' : 'reporting';
  }

  const [reportedCents, meteredCents] = [centsOf(last('sent', 'confirmed')), centsOf(last('confirmed'))];
  return { month, statementCents, carriedCents, reportedCents, meteredCents, invoicedCents, state: stateOf(), error };
}

/** Sets each month's statement, as the ledger gives it now, beside what Stripe was told and did. Newest first. */
export async function reconcile(store: Store, statements: Statements, isSubscribed: boolean) {
  const { months, invoices, reports } = await readBooks(store);
  for (const row of months) if (!row.final) row.statementCents = BigInt((await statements.get(row.month)).totalCents);
  return balance(months, invoices)
    .map((due) => reconcileMonth(due, reports, isSubscribed))
    .reverse();
}
