import { useEffect, useState } from 'react';
import { formatDateTime, formatRelative } from '../format';

/** The clock, which renders the caller again at each interval. */
export function useNow(intervalMs: number | false): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!intervalMs) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

export function Time({ value }: { value: string }) {
  return (
    <time dateTime={value} title={formatDateTime(value)}>
      {formatRelative(value, useNow(30_000))}
    </time>
  );
}
