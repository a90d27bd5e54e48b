import { MillraceError } from '@/lib/errors';
import { compareRanks, rankOf } from '../lists/order';
import { identity, numberOf } from '../lists/values';
import type { Operation } from './definition';

/** Drops the noise of binary fractions, so that 0.1 and 0.2 make 0.3. */
const tidy = (number: number) => (Number.isInteger(number) ? number : Number(number.toPrecision(15)));

/** Neumaier's compensated sum: rounding errors do not build up over a long list. */
function sum(values: unknown[], label: string): number {
  let total = 0;
  let lost = 0;
  for (const value of values) {
    const number = numberOf(value);
    if (number === undefined) {
      const shown = JSON.stringify(value).slice(0, 60);
      throw new MillraceError(
        'NOT_A_NUMBER',
        `${label} meets ${shown}, which is not a number. Filter such items out first.`,
      );
    }
    const next = total + number;
    lost += Math.abs(total) >= Math.abs(number) ? total - next + number : number - next + total;
    total = next;
  }
  return total + lost;
}

/** The value that Sort would put first in that direction. */
const extreme = (sign: 1 | -1) => (values: unknown[]) => {
  if (values.length === 0) return null;
  return values
    .map((value) => ({ value, rank: rankOf(value) }))
    .reduce((best, next) =>
      compareRanks(next.rank, best.rank) * (next.rank.kind === best.rank.kind ? sign : 1) < 0 ? next : best,
    ).value;
};

/** Each is given the values that are not missing. */
export const operations: Record<Operation, (values: unknown[], label: string) => unknown> = {
  count: (values) => values.length,
  'count distinct': (values) => new Set(values.map((value) => identity(value))).size,
  sum: (values, label) => tidy(sum(values, label)),
  average: (values, label) => (values.length === 0 ? null : tidy(sum(values, label) / values.length)),
  minimum: extreme(1),
  maximum: extreme(-1),
  first: (values) => values[0] ?? null,
  last: (values) => values.at(-1) ?? null,
  list: (values) => values,
};
