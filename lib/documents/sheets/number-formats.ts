import type { Cell } from '../types';

const DAY_SECONDS = 86_400;
const LAST_DATE = Date.UTC(10_000, 0);

/** ECMA-376, 18.8.30. Only what matters here: whether a built-in format shows a date, a time or both. */
export function builtInFormat(id: number): string {
  if (id === 22) return 'd h';
  if (id === 46) return '[h]';
  const within = (...ranges: [number, number][]) => ranges.some(([first, last]) => id >= first && id <= last);
  if (within([18, 21], [32, 33], [45, 47])) return 'h';
  return within([14, 17], [27, 36], [50, 58]) ? 'd' : 'General';
}

function clock(serial: number): string {
  const seconds = Math.round(serial * DAY_SECONDS);
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
}

/** A cell's date has no time zone, so its text has none. */
function dateText(serial: number, from1904: boolean, showsTime: boolean): Cell {
  // The 1900 system counts a 29 February 1900 that never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, serial < 60 ? 31 : 30);
  const time = epoch + Math.round(serial * DAY_SECONDS) * 1000;
  return Math.abs(time) < LAST_DATE ? new Date(time).toISOString().slice(0, showsTime ? 19 : 10) : serial;
}

/** 00000 for a postcode, or 000-00-0000 for an id. */
function padded(value: number, mask: string): Cell {
  const digits = [...String(value)];
  if (!Number.isSafeInteger(value) || value < 0) return value;
  const shown = [...mask].reverse().map((place) => (place === '0' ? (digits.pop() ?? '0') : place));
  return digits.join('') + shown.reverse().join('');
}

/** How a number in that format is read: dates and times as ISO text, padded codes as shown, and the rest as numbers. */
export function numberReader(format: string, from1904: boolean): (value: number) => Cell {
  const mask = format.replace(/[\\"]/g, '');
  if (/^0[0 -]*0$/.test(mask)) return (value) => padded(value, mask);
  const codes = format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^[\]]*\]|General|AM\/PM/gi, '').toLowerCase();
  const showsTime = /[hs]/.test(codes);
  if (/[dy]/.test(codes) || (codes.includes('m') && !showsTime)) return (value) => dateText(value, from1904, showsTime);
  if (!showsTime) return (value) => value;
  return (value) => {
    if (Math.abs(value) * DAY_SECONDS > Number.MAX_SAFE_INTEGER) return value;
    return value < 0 ? `-${clock(-value)}` : clock(codes.includes('[') ? value : value % 1);
  };
}
