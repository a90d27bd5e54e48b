import { DAY_MS } from './time';

const LONGEST_MS = 31 * DAY_MS;

/** Months are those of UTC, and are named as 2027-01, so that their names sort. Times are epoch milliseconds. */
export const monthOf = (time: number) => new Date(time).toISOString().slice(0, 7);

export const startOf = (month: string) => Date.parse(`${month}-01T00:00:00Z`);

/** The first moment of the next month. */
export const endOf = (month: string) => startOf(monthOf(startOf(month) + LONGEST_MS));

/** Oldest first, both ends included. */
export function monthsBetween(first: number, last: number): string[] {
  const months: string[] = [];
  for (let at = first; at <= last; at = endOf(monthOf(at))) months.push(monthOf(at));
  return months;
}
