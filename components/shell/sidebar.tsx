import clsx from 'clsx';
import {
  Activity,
  Archive,
  BookOpen,
  Braces,
  ChartColumn,
  Inbox,
  LayoutTemplate,
  LockKeyhole,
  type LucideIcon,
  MessagesSquare,
  ServerCog,
  Settings,
  Workflow,
} from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { MeView } from '@/lib/services/accounts/schema';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import type { UsageView } from '@/lib/services/usage/schema';
import { AlertBell } from '../alerts/alerts';
import { useApi, useApiList } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Switcher } from '../team/switcher';
import { Badge } from '../ui/badge';
import { Link } from '../ui/link';
import { Tooltip } from '../ui/tooltip';
import { AccountMenu } from './account-menu';
import { Wordmark } from './logo';
import { isSettings } from './settings-tabs';

interface SidebarProps {
  me: MeView;
  /** Icons only. */
  rail?: boolean;
  onNavigate?: () => void;
}

interface ItemProps extends Omit<SidebarProps, 'me'> {
  href: string;
  label: string;
  icon: LucideIcon;
  count?: string | undefined;
}

function Item({ href, label, icon: Icon, count, rail, onNavigate }: ItemProps) {
  const path = usePathname();
  const current = href === '/settings' ? isSettings(path) : path.startsWith(href);
  const link = (
    <Link
      href={href}
      onClick={onNavigate}
      aria-label={count ? `${label}, ${count} open` : label}
      aria-current={current ? 'page' : undefined}
      className={clsx(
        'relative flex h-10 items-center gap-2.5 rounded-md px-2 font-medium md:h-8',
        current ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-hover hover:text-ink',
      )}
    >
      <Icon aria-hidden className="size-4 shrink-0" strokeWidth={1.75} />
      {!rail && <span className="flex-1">{label}</span>}
      {count &&
        (rail ? (
          <span className="absolute top-1 right-1 size-2 rounded-full bg-warning" />
        ) : (
          <Badge tone="warning">{count}</Badge>
        ))}
    </Link>
  );
  return rail ? (
    <Tooltip label={label} side="right">
      {link}
    </Tooltip>
  ) : (
    link
  );
}

function MonthUsage() {
  const { data } = useApi<UsageView>('/usage', { refetchInterval: 15_000 });
  if (!data) return null;
  return (
    <section aria-label="Usage this month" className="card my-2 px-3 py-2.5 tabular-nums">
      <p className="text-faint text-xs">This month</p>
      <p className="font-semibold text-base">{formatCost(data.costUsd)}</p>
      <p className="text-muted text-xs">
        {formatCount(data.runs, 'run')} · {formatCount(data.totalTokens, 'token')}
      </p>
    </section>
  );
}

export function Sidebar({ me, ...shared }: SidebarProps) {
  const open = useApiList<ApprovalView>('/approvals', { search: { status: 'open' }, refetchInterval: 10_000 });
  const count = open.data?.length ? `${open.data.length}${open.hasNextPage ? '+' : ''}` : undefined;
  const { rail } = shared;
  return (
    <div className={clsx('flex flex-col p-2', rail ? 'w-12' : 'w-64 md:w-56')}>
      <div className="mb-1 flex h-8 shrink-0 items-center px-1">
        <Wordmark markOnly={rail} />
        {!rail && (
          <div className="-mr-1 ml-auto max-md:hidden">
            <AlertBell side="right" />
          </div>
        )}
      </div>
      {rail && <AlertBell side="right" />}
      <Switcher me={me} rail={rail} />
      <nav aria-label="Main" className="-mx-2 grid flex-1 content-start gap-0.5 overflow-y-auto px-2 py-1">
        <Item {...shared} href="/workflows" label="Workflows" icon={Workflow} />
        <Item {...shared} href="/templates" label="Templates" icon={LayoutTemplate} />
        <Item {...shared} href="/knowledge" label="Knowledge" icon={BookOpen} />
        <Item {...shared} href="/runs" label="Runs" icon={Activity} />
        <Item {...shared} href="/conversations" label="Conversations" icon={MessagesSquare} />
        <Item {...shared} href="/approvals" label="Approvals" icon={Inbox} count={count} />
        <Item {...shared} href="/usage" label="Usage" icon={ChartColumn} />
        <hr className="m-2" />
        <Item {...shared} href="/variables" label="Variables" icon={Braces} />
        <Item {...shared} href="/stored-values" label="Stored values" icon={Archive} />
        <Item {...shared} href="/credentials" label="Credentials" icon={LockKeyhole} />
        <Item {...shared} href="/settings" label="Settings" icon={Settings} />
        {me.user?.isOperator && <Item {...shared} href="/console" label="Console" icon={ServerCog} />}
      </nav>
      {!rail && <MonthUsage />}
      <AccountMenu me={me} rail={rail} />
    </div>
  );
}
