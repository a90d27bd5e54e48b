import type { ReactNode } from 'react';

/** One titled part of a panel. */
export function Part({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  return (
    <div className="grid grid-cols-1 gap-2 not-first:pt-5">
      <div>
        <h3 className="font-medium">{title}</h3>
        {about && <p className="text-pretty text-muted">{about}</p>}
      </div>
      {children}
    </div>
  );
}
