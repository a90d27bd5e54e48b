import { useEffect, useState } from 'react';

const QUIET_MS = 300;

/** The text as it was when it last stood still for a moment. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, QUIET_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
