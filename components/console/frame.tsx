'use client';

import { ShieldOff } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import type { MeView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';
import { Page } from '../shell/page';
import { EmptyState } from '../ui/states';

/** Each has its page in `app/(app)/console/`. */
const TABS = [
  { label: 'Workspaces', href: '/console/workspaces' },
  { label: 'Models', href: '/console/models' },
  { label: 'Plans', href: '/console/plans' },
  { label: 'Statements', href: '/console/statements' },
  { label: 'Sign-up', href: '/console/sign-up' },
  { label: 'Mail', href: '/console/mail' },
  { label: 'Health', href: '/console/health' },
];

export function ConsoleFrame({ children }: { children: ReactNode }) {
  const { data: me } = useApi<MeView>('/me');
  const path = usePathname();
  if (!me?.user?.isOperator) {
    return (
      <Page title="Console">
        <EmptyState icon={ShieldOff} title="This is for the operator">
          The console belongs to whoever runs this installation.
        </EmptyState>
      </Page>
    );
  }
  return (
    <Page title="Console" description="The whole installation, as only its operator sees it.">
      <nav aria-label="Console" className="flex gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
        {TABS.map(({ label, href }) => (
          <Link
            key={href}
            href={href}
            aria-current={path.startsWith(href) ? 'page' : undefined}
            className="flex h-9 shrink-0 items-center border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
          >
            {label}
          </Link>
        ))}
      </nav>
      {children}
    </Page>
  );
}
