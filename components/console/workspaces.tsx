'use client';

import { Search } from 'lucide-react';
import { useState } from 'react';
import type { WorkspaceSummary } from '@/lib/services/operator/schema';
import { useApiList } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Badge } from '../ui/badge';
import { Input } from '../ui/input';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { useSettled } from '../use-settled';

const COLUMNS: Column<WorkspaceSummary>[] = [
  {
    title: 'Workspace',
    kind: 'main',
    cell: ({ id, name, owner, suspension }) => (
      <>
        <div className="flex items-center gap-2">
          <Link href={`/console/workspaces/${id}`} className={ROW_LINK}>
            {name}
          </Link>
          {suspension !== null && <Badge tone="danger">Suspended</Badge>}
        </div>
        <p className="truncate text-muted text-xs">{owner ?? 'No owner'}</p>
      </>
    ),
  },
  { title: 'Members', kind: 'number', secondary: true, cell: ({ members }) => formatCount(members) },
  { title: 'Runs this month', kind: 'number', secondary: true, cell: ({ usage }) => formatCount(usage.runs) },
  { title: 'Model cost', kind: 'number', cell: ({ usage }) => formatCost(usage.costUsd) },
  { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Workspaces() {
  const [typed, setTyped] = useState('');
  const search = useSettled(typed.trim());
  const query = useApiList<WorkspaceSummary>('/console/workspaces', { search: { search: search || undefined } });
  return (
    <>
      <Input
        type="search"
        aria-label="Search workspaces"
        placeholder="Search by name, member or id"
        className="sm:max-w-xs!"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Listing query={query} empty={<EmptyState icon={Search} title="No workspace matches" />}>
        {(rows) => <Table label="Workspaces" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </>
  );
}
