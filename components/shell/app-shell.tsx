'use client';

import { Menu as MenuIcon } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import type { MeView } from '@/lib/services/accounts/schema';
import { useMembership } from '../accounts/use-membership';
import { AlertBell, SuspensionBanner } from '../alerts/alerts';
import { onFirstUse } from '../on-first-use';
import { ErrorState } from '../ui/states';
import { Wordmark } from './logo';
import { SettingsTabs } from './settings-tabs';
import { Sidebar } from './sidebar';

const Outside = onFirstUse(async () => (await import('../team/outside')).Outside);

function PhoneBar({ me }: { me: MeView }) {
  const [open, setOpen] = useState(false);
  return (
    <header className="flex h-12 shrink-0 items-center justify-between border-b pr-1 pl-4 md:hidden">
      <Wordmark />
      <span className="min-w-0 flex-1 truncate pl-4 text-right text-muted">{me.workspace.name}</span>
      <AlertBell side="bottom" />
      <Dialog.Root open={open} onOpenChange={setOpen}>
        <Dialog.Trigger aria-label="Open navigation" className="grid size-11 place-items-center rounded-md text-muted">
          <MenuIcon aria-hidden className="size-5" />
        </Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim" />
          <Dialog.Content
            aria-describedby={undefined}
            className="fixed inset-y-0 right-0 z-40 flex border-l bg-canvas shadow-float"
          >
            <Dialog.Title className="sr-only">Navigation</Dialog.Title>
            <Sidebar me={me} onNavigate={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </header>
  );
}

export function AppShell({ children }: { children: ReactNode }) {
  const { me, error, refetch, isOutside } = useMembership();
  const inEditor = usePathname().startsWith('/workflows/');
  if (isOutside) return <Outside />;
  if (!me) return <main>{error && error.status !== 401 && <ErrorState error={error} onRetry={refetch} />}</main>;
  return (
    <div className="flex h-dvh max-md:flex-col">
      <a href="#content" className="floating fixed top-2 left-2 px-3 py-2 not-focus:sr-only">
        Skip to content
      </a>
      <PhoneBar me={me} />
      <aside aria-label="Sidebar" className="flex border-r max-md:hidden">
        <Sidebar me={me} rail={inEditor} />
      </aside>
      <main
        id="content"
        tabIndex={-1}
        className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto bg-surface outline-none"
      >
        <SuspensionBanner />
        <SettingsTabs me={me} />
        {children}
      </main>
    </div>
  );
}
