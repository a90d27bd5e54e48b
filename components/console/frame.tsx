'use client';

import { ShieldOff } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useMe } from '../accounts/use-me';
import { Page } from '../shell/page';
import { PageTabs } from '../shell/page-tabs';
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
  const me = useMe();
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
      <PageTabs label="Console" tabs={TABS.map((tab) => ({ ...tab, current: path.startsWith(tab.href) }))} />
      {children}
    </Page>
  );
}
