import clsx from 'clsx';
import type { ReactNode } from 'react';

interface PageProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children: ReactNode;
}

export function Page({ title, description, actions, narrow, children }: PageProps) {
  return (
    <div
      className={clsx(
        'mx-auto grid w-full max-w-7xl grid-cols-1 gap-4 p-4 pb-16 md:px-8 md:pt-8',
        narrow && '*:max-w-3xl',
      )}
    >
      <header className="mb-1 flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
