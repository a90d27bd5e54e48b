import type { ReactNode } from 'react';
import { Wordmark } from './logo';

const CURRENT = [0, 1, 2, 3, 4, 5, 6];

/** A page outside the app: one card above the water. */
export function Standalone({ children }: { children: ReactNode }) {
  return (
    <main className="relative isolate flex min-h-dvh flex-col items-center gap-6 px-4 pt-[14vh] pb-8">
      <svg
        aria-hidden="true"
        viewBox="0 0 1200 240"
        preserveAspectRatio="none"
        className="absolute bottom-0 -z-10 h-2/5 w-full fill-none stroke-accent"
      >
        {CURRENT.map((line) => (
          <path
            key={line}
            d={`M0 ${40 + line * 14}C360 ${10 + line * 20} 620 ${190 + line * 8} 1200 ${70 + line * 26}`}
            opacity={0.08 + line * 0.04}
            vectorEffect="non-scaling-stroke"
          />
        ))}
      </svg>
      <Wordmark />
      <div className="card w-full max-w-sm p-6">{children}</div>
    </main>
  );
}
