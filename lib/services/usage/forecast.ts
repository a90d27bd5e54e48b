import { DAY_MS } from '@/lib/time';
import { dayAround, dayOf, monthAround } from './days';
import type { Figures, UsageReport } from './schema';

const PACE_DAYS = 7;

const paceBegins = (now: number) => dayAround(now).start - PACE_DAYS * DAY_MS;

/** The days whose figures a forecast needs. */
export const forecastDays = (now: number) => ({
  from: dayOf(Math.min(monthAround(now).start, paceBegins(now))),
  to: dayOf(now),
});

/**
 * What is spent this month, and the rest of it at the pace of the last week, which takes in weekends and does not start
 * anew on the first. `firstDay` is that of the workspace's first call: a new one has not been idle before.
 */
export function forecast(days: (Figures & { day: string })[], firstDay: string, now: number): UsageReport['forecast'] {
  const month = monthAround(now);
  const since = Math.max(paceBegins(now), Date.parse(firstDay));
  const total = (start: number, amount: (figures: Figures) => number) =>
    days.reduce((sum, figures) => sum + (Date.parse(figures.day) >= start ? amount(figures) : 0), 0);
  function outlook(amount: (figures: Figures) => number) {
    const soFar = total(month.start, amount);
    // A first hour says nothing of the other twenty-three.
    const pace = total(since, amount) / Math.max(now - since, DAY_MS);
    return { soFar, byMonthEnd: soFar + pace * (month.end - now) };
  }
  const tokens = outlook(({ inputTokens, outputTokens }) => inputTokens + outputTokens);
  return {
    pricedUsd: outlook(({ pricedUsd }) => pricedUsd),
    tokens: { ...tokens, byMonthEnd: Math.round(tokens.byMonthEnd) },
    unpricedCalls: total(Math.min(since, month.start), ({ unpricedCalls }) => unpricedCalls),
  };
}
