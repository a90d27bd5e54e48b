import { dollars } from '@/lib/money';
import { endOf, startOf } from '@/lib/months';
import { DAY_MS } from '@/lib/time';
import type { PlanInput } from '../plans/schema';
import type { StatementLine, StatementPeriod } from './schema';

/** A part of a month on one set of terms, and what was used in it. */
export interface Stretch {
  from: number;
  to: number;
  plan: PlanInput | null;
  runs: number;
  calls: number;
  modelNanos: number;
}

/** A time in which a lapse kept the workspace from running. */
export interface Stop {
  since: number;
  until: number | null;
}

/** Without a plan, a workspace owes only the listed price of the operator's models. */
const NO_PLAN = { baseFeeCents: 0, includedRuns: 0, runPriceMicros: 0, includedModelCents: 0, markupBasisPoints: 0 };

const BASIS_POINTS = 10_000n;

/** Halves round away from zero. */
function round(amount: bigint, unit: bigint): number {
  return amount < 0 ? -round(-amount, unit) : Number((amount + unit / 2n) / unit);
}

/** How much of `used` an allowance covers, when `taken` was already given this month. */
function covered(used: bigint, allowance: bigint, taken: bigint): bigint {
  const left = allowance > taken ? allowance - taken : 0n;
  return used < left ? used : left;
}

/** A day's fee is that of the terms on which it ends. A day that the workspace was stopped for all of has none. */
function daysWithFee({ from, to }: Stretch, stops: Stop[]): number {
  let days = 0;
  for (let start = from - (from % DAY_MS); start + DAY_MS <= to; start += DAY_MS) {
    if (!stops.some(({ since, until }) => since <= start && (until === null || until >= start + DAY_MS))) days++;
  }
  return days;
}

/**
 * Prices one month. No stretch's price depends on a later one. Amounts are held in a unit so small that a day's share
 * of a fee and a markup are both whole, so the total is exact until it is rounded to cents.
 */
export function priceMonth(
  month: string,
  stretches: Stretch[],
  stops: Stop[] = [],
): { periods: StatementPeriod[]; totalCents: number } {
  const monthDays = (endOf(month) - startOf(month)) / DAY_MS;
  const nano = BASIS_POINTS * BigInt(monthDays);
  const [micro, cent] = [nano * 1000n, nano * 10_000_000n];
  const given = { runs: 0n, models: 0n };
  let total = 0n;

  const periods = stretches.map((stretch) => {
    const { from, to, plan, runs, calls, modelNanos } = stretch;
    const terms = plan ?? NO_PLAN;
    const lines: StatementLine[] = [];
    function add(kind: StatementLine['kind'], description: string, quantity: number | null, amount: bigint) {
      total += amount;
      if (amount !== 0n || quantity) lines.push({ kind, description, quantity, nanos: round(amount, nano) });
    }

    const days = terms.baseFeeCents && daysWithFee(stretch, stops);
    const fee = (BigInt(terms.baseFeeCents) * cent * BigInt(days)) / BigInt(monthDays);
    add('base-fee', `Base fee of ${dollars(terms.baseFeeCents)}, for ${days} of ${monthDays} days`, days, fee);

    const runPrice = BigInt(terms.runPriceMicros) * micro;
    const freeRuns = covered(BigInt(runs), BigInt(terms.includedRuns), given.runs);
    given.runs += freeRuns;
    add('runs', `Runs at ${dollars(terms.runPriceMicros, 6)}`, runs, BigInt(runs) * runPrice);
    add('included-runs', 'Runs included in the plan', Number(freeRuns), -freeRuns * runPrice);

    const cost = BigInt(modelNanos) * nano;
    const markup = (cost * BigInt(terms.markupBasisPoints)) / BASIS_POINTS;
    const freeModels = covered(cost + markup, BigInt(terms.includedModelCents) * cent, given.models);
    given.models += freeModels;
    add('models', 'Model calls', calls, cost);
    add('markup', `Markup of ${terms.markupBasisPoints / 100}% on model calls`, null, markup);
    add('included-models', 'Model usage included in the plan', null, -freeModels);

    return { from: new Date(from).toISOString(), to: new Date(to).toISOString(), plan: plan?.name ?? null, lines };
  });
  return { periods: periods.filter(({ lines }) => lines.length > 0), totalCents: round(total, cent) };
}
