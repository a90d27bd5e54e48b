import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '../api/client';
import { Button } from '../ui/button';

/** Whose billing is shown: one's own workspace's, or, for the operator, any. */
export interface Place {
  /** Below /api/v1. */
  api: string;
  href: string;
  own: boolean;
}

export const placeOf = (workspaceId?: string): Place =>
  workspaceId
    ? { api: `/console/workspaces/${workspaceId}/billing`, href: `/console/statements/${workspaceId}`, own: false }
    : { api: '/billing', href: '/billing', own: true };

interface SectionProps {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, about, actions, children }: SectionProps) {
  return (
    <section aria-label={title} className="mt-2 grid grid-cols-1 gap-3">
      <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-56">
          <h2 className="wrap-anywhere font-semibold text-base">{title}</h2>
          {about && <p className="mt-0.5 text-muted">{about}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function CsvLink({ path, month, children }: { path: string; month: string; children: string }) {
  return (
    <Button asChild icon={Download}>
      <a href={apiUrl(path, { month })} download>
        {children}
      </a>
    </Button>
  );
}
