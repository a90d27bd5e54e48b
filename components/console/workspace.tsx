'use client';

import { ChevronLeft } from 'lucide-react';
import { useParams, useRouter } from 'next/navigation';
import { useState } from 'react';
import type { BillingView } from '@/lib/services/billing/schema';
import type { WorkspaceDetail } from '@/lib/services/operator/schema';
import { useApi, useRefresh } from '../api/queries';
import { ChangePlan } from '../billing/all-statements';
import { formatCost, formatCount } from '../format';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { FormSection } from '../ui/form-section';
import { Link } from '../ui/link';
import { ErrorState, Skeleton } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Deed, WorkspaceData } from '../workspace-data/workspace-data';
import { Commands, Hosts } from './grants';
import { OfferedToWorkspace } from './offered-to-workspace';
import { Suspension } from './suspension';

const PEOPLE: Column<WorkspaceDetail['people'][number]>[] = [
  { title: 'Member', kind: 'main', cell: ({ email }) => <p className="truncate">{email}</p> },
  { title: 'Name', secondary: true, cell: ({ name }) => name },
  { title: 'Role', cell: ({ role }) => <span className="capitalize">{role}</span> },
];

function Plan({ workspace: { id, name } }: { workspace: WorkspaceDetail }) {
  const { data } = useApi<BillingView>(`/console/workspaces/${id}/billing`);
  const [changing, setChanging] = useState(false);
  if (!data) return <Skeleton rows={1} />;
  const statements = (
    <Link href={`/console/statements/${id}`} className="link">
      See its statements
    </Link>
  );
  return (
    <Deed title={data.plan?.name ?? 'No plan'} about={statements}>
      <Button onClick={() => setChanging(true)}>Change plan</Button>
      {changing && (
        <ChangePlan account={{ id, name, planId: data.plan?.id ?? null }} onClose={() => setChanging(false)} />
      )}
    </Deed>
  );
}

export function Workspace() {
  const path = `/console/workspaces/${useParams<{ id: string }>().id}`;
  const { data: workspace, error, refetch } = useApi<WorkspaceDetail>(path);
  const [router, refresh] = [useRouter(), useRefresh()];
  if (!workspace) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />;
  const { id, name, suspension, usage, people } = workspace;
  const leave = () => {
    router.replace('/console/workspaces');
    // It may have been the operator's own.
    void refresh('/me', '/account');
  };
  return (
    <div className="@container max-w-4xl divide-y">
      <header className="pb-5">
        <Link href="/console/workspaces" className="-ml-1 inline-flex items-center text-muted text-xs hover:text-ink">
          <ChevronLeft aria-hidden className="size-3.5" />
          All workspaces
        </Link>
        <h2 className="wrap-anywhere mt-1 font-semibold text-lg">
          {name} {suspension !== null && <Badge tone="danger">Suspended</Badge>}
        </h2>
        <p className="text-muted tabular-nums">
          This month: {formatCount(usage.runs, 'run')} · {formatCount(usage.totalTokens, 'token')} ·{' '}
          {formatCost(usage.costUsd)}
        </p>
        <code className="text-faint text-xs">{id}</code>
      </header>
      <FormSection title="Members" about="Its owners and admins choose them.">
        {people.length > 0 ? (
          <Table label="Members" columns={PEOPLE} rows={people} rowKey={({ email }) => email} />
        ) : (
          <p className="text-muted">Nobody. Only API keys reach it.</p>
        )}
      </FormSection>
      <FormSection title="Plan" about="What it is charged.">
        <Plan workspace={workspace} />
      </FormSection>
      <FormSection title="Offered models" about="Calls on your keys. Its members cannot raise this cap.">
        <OfferedToWorkspace workspace={workspace} />
      </FormSection>
      <FormSection title="Private hosts" about="What its steps, models and triggers may reach inside your network.">
        <Hosts workspace={workspace} />
      </FormSection>
      <FormSection
        title="MCP commands"
        about="Servers that it may start. They run on this machine, as Millrace's user."
      >
        <Commands workspace={workspace} />
      </FormSection>
      <FormSection title="The whole workspace" about="Each of these goes into the audit log.">
        <Suspension workspace={workspace} />
        <WorkspaceData path={path} name={name} byOperator onErased={leave} />
      </FormSection>
    </div>
  );
}
