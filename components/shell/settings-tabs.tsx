import { usePathname } from 'next/navigation';
import type { MeView } from '@/lib/services/accounts/schema';
import { PageTabs } from './page-tabs';

const PAGES = [
  { href: '/settings', label: 'General' },
  { href: '/members', label: 'Members' },
  { href: '/keys', label: 'API keys', isForManagers: true },
  { href: '/reference', label: 'API reference' },
  { href: '/audit', label: 'Audit log', isForManagers: true },
  { href: '/billing', label: 'Billing', isForManagers: true },
];

export const isSettings = (path: string) => PAGES.some(({ href }) => path.startsWith(href));

/** Above each of the pages that the sidebar calls Settings. */
export function SettingsTabs({ me }: { me: MeView }) {
  const path = usePathname();
  if (!isSettings(path)) return null;
  const shown = PAGES.filter(({ isForManagers }) => !isForManagers || me.rights.includes('manage'));
  return (
    <div className="mx-auto w-full max-w-7xl shrink-0 px-4 pt-2 md:px-8">
      <PageTabs
        label="Settings"
        tabs={shown.map(({ href, label }) => ({ href, label, current: path.startsWith(href) }))}
      />
    </div>
  );
}
