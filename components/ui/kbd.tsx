import type { ReactNode } from 'react';

export function Kbd({ children }: { children: ReactNode }) {
  return <kbd className="rounded border bg-sunken px-1 font-sans text-[11px] text-muted leading-4">{children}</kbd>;
}
