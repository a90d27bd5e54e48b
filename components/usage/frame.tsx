'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Page } from '../shell/page';
import { PageTabs } from '../shell/page-tabs';

const TABS = [
  { label: 'Overview', path: '/usage' },
  { label: 'Calls', path: '/usage/calls' },
  { label: 'Caps', path: '/usage/caps' },
];

export function UsageFrame({ children }: { children: ReactNode }) {
  const [here, filters] = [usePathname(), useSearchParams().toString()];
  const tabs = TABS.map(({ label, path }) => ({
    label,
    href: filters ? `${path}?${filters}` : path,
    current: path === here,
  }));
  return (
    <Page
      title="Usage"
      description="What this workspace spends, and the caps that it cannot pass. Days are counted in UTC."
    >
      <PageTabs label="Usage" tabs={tabs} />
      {children}
    </Page>
  );
}
