'use client';

import { Activity } from 'lucide-react';
import type { RunSummary } from '@/lib/services/runs/schema';
import { useApiList } from '../api/queries';
import { formatCost, formatCount } from '../format';
import { Page } from '../shell/page';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { Cost } from './fact-list';
import { RunDuration } from './run-duration';
import { RunFilters, useRunFilter } from './run-filters';
import { StatusCell } from './status-cell';
import { isBuiltIn, TRIGGER_NAMES } from './triggers';

const COLUMNS: Column<RunSummary>[] = [
  {
    title: 'Workflow',
    kind: 'main',
    cell: ({ id, workflowName, error, createdAt }) => (
      <>
        <Link href={`/runs/${id}`} className={ROW_LINK}>
          {workflowName}
        </Link>
        {error && <p className="truncate text-danger text-xs">{error.message}</p>}
        <p className="text-faint text-xs lg:hidden">
          <Time value={createdAt} />
        </p>
      </>
    ),
  },
  { title: 'Status', cell: ({ status }) => <StatusCell status={status} /> },
  { title: 'Trigger', secondary: true, cell: ({ trigger }) => TRIGGER_NAMES[trigger] },
  {
    title: 'Version',
    secondary: true,
    cell: ({ version, trigger }) => !isBuiltIn(trigger) && (version === null ? 'Draft' : `v${version}`),
  },
  { title: 'Started', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { title: 'Duration', kind: 'number', secondary: true, cell: (run) => <RunDuration run={run} /> },
  { title: 'Tokens', kind: 'number', secondary: true, cell: ({ usage }) => formatCount(usage.totalTokens) },
  { title: 'Cost', kind: 'number', cell: ({ usage }) => <Cost costUsd={usage.costUsd} /> },
];

function Totals({ runs, partial }: { runs: RunSummary[]; partial: boolean }) {
  const priced = runs.filter(({ usage }) => usage.costUsd !== null);
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const totals = [
    `${partial ? 'The latest ' : ''}${formatCount(runs.length, 'run')}`,
    failed > 0 && `${formatCount(failed)} failed`,
    formatCount(
      runs.reduce((sum, { usage }) => sum + usage.totalTokens, 0),
      'token',
    ),
    priced.length > 0 && formatCost(priced.reduce((sum, { usage }) => sum + (usage.costUsd ?? 0), 0)),
    priced.length < runs.length && `${formatCount(runs.length - priced.length)} with no known price`,
  ];
  return <p className="-mb-2 text-muted text-xs tabular-nums">{totals.filter(Boolean).join(' · ')}</p>;
}

export function RunList() {
  const search = useRunFilter();
  const query = useApiList<RunSummary>('/runs', { search, refetchInterval: 5000 });
  const empty = Object.values(search).some(Boolean) ? (
    <EmptyState icon={Activity} title="No runs match">
      Try other filters, or clear them.
    </EmptyState>
  ) : (
    <EmptyState icon={Activity} title="No runs yet">
      Test a workflow in its editor, or publish it and call it through the API.
    </EmptyState>
  );
  return (
    <Page title="Runs" description="Every run, with what it did and what it cost.">
      <RunFilters />
      <Listing query={query} empty={empty}>
        {(runs) => (
          <>
            <Totals runs={runs} partial={query.hasNextPage} />
            <Table label="Runs" columns={COLUMNS} rows={runs} rowKey={({ id }) => id} />
          </>
        )}
      </Listing>
    </Page>
  );
}
