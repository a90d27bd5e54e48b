const whole = new Intl.NumberFormat('en-US');
const usd = { style: 'currency', currency: 'USD' } as const;
const cents = new Intl.NumberFormat('en-US', usd);
const fractions = new Intl.NumberFormat('en-US', { ...usd, minimumSignificantDigits: 2, maximumSignificantDigits: 3 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** An unknown price is never shown as free, and a fraction of a cent is never rounded to nothing. */
export function formatCost(costUsd: number | null): string {
  if (costUsd === null) return 'price unknown';
  return (costUsd === 0 || costUsd >= 0.1 ? cents : fractions).format(costUsd);
}

export function formatCount(count: number, noun?: string): string {
  return noun ? `${whole.format(count)} ${noun}${count === 1 ? '' : 's'}` : whole.format(count);
}

export function formatDuration(ms: number): string {
  if (ms < 1) return '<1 ms';
  if (ms < 1000) return `${Math.floor(ms)} ms`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} s`;
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(ms / 1000) % 60} s`;
  const hours = Math.floor(minutes / 60);
  return hours < 24 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} d ${hours % 24} h`;
}

export function formatFileSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 1024 ** 2).toFixed(1)} MiB`;
}

export function formatDateTime(iso: string): string {
  return dateTime.format(new Date(iso));
}

/** "5m ago" or "in 2h" within a week, and the date beyond it. */
export function formatRelative(iso: string, now: number): string {
  const minutes = Math.trunc((Date.parse(iso) - now) / 60_000);
  const distance = Math.abs(minutes);
  if (distance === 0) return Date.parse(iso) > now + 5000 ? 'in under a minute' : 'just now';
  if (distance < 60) return relative.format(minutes, 'minute');
  if (distance < 1440) return relative.format(Math.trunc(minutes / 60), 'hour');
  if (distance < 7 * 1440) return relative.format(Math.trunc(minutes / 1440), 'day');
  return date.format(new Date(iso));
}
