import { DAY_MS } from '@/lib/time';

// Days and months are UTC's. A day is written YYYY-MM-DD.

let latest = { number: Number.NaN, day: '' };

/** Every run asks, and writing a date out costs as much as a step. */
export function dayOf(time: number): string {
  const number = Math.floor(time / DAY_MS);
  if (number !== latest.number) latest = { number, day: new Date(time).toISOString().slice(0, 10) };
  return latest.day;
}

/** From its first moment to the first of the next. */
export interface Period {
  start: number;
  end: number;
}

export function dayAround(time: number): Period {
  const start = time - (time % DAY_MS);
  return { start, end: start + DAY_MS };
}

export function monthAround(time: number): Period {
  const date = new Date(time);
  const first = (ahead: number) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + ahead);
  return { start: first(0), end: first(1) };
}
