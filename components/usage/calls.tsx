'use client';

import clsx from 'clsx';
import { ArrowRight, ReceiptText } from 'lucide-react';
import { Fragment, useState } from 'react';
import type { CallView } from '@/lib/services/usage/schema';
import { useApiList } from '../api/queries';
import { formatCount, formatDateTime, formatDuration } from '../format';
import { Cost } from '../runs/fact-list';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState, Notice } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Filters } from './filters';
import { useSelection } from './selection';
import { channelName, OUTSIDE_RUNS } from './words';

const latencyOf = ({ durationMs }: CallView) => (durationMs === null ? '–' : formatDuration(durationMs));

function CallDetails({ call, onClose }: { call: CallView; onClose(): void }) {
  const facts = Object.entries({
    Time: formatDateTime(call.createdAt),
    Workflow: call.workflowName ?? OUTSIDE_RUNS,
    [call.runId ? 'Step' : 'Purpose']: call.step,
    Channel: channelName(call.trigger, call.sourceName),
    Provider: call.offered ? "The operator, at the operator's price" : call.provider,
    Input: formatCount(call.inputTokens, 'token'),
    Output: formatCount(call.outputTokens, 'token'),
    Latency: latencyOf(call),
    Cost: <Cost costUsd={call.costUsd} />,
    Id: <code className="text-xs">{call.id}</code>,
  });
  return (
    <Dialog open onOpenChange={onClose} title={`Call to ${call.model}`}>
      <dl className="mb-3 grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-1.5 tabular-nums">
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </Fragment>
        ))}
      </dl>
      {call.estimated && (
        <Notice tone="warning">The provider's own count never arrived, so these are estimates.</Notice>
      )}
      {call.runId && (
        <DialogActions>
          <Button asChild variant="primary" icon={ArrowRight}>
            <Link href={`/runs/${call.runId}?${new URLSearchParams({ step: call.step })}`}>Open its run</Link>
          </Button>
        </DialogActions>
      )}
    </Dialog>
  );
}

export function Calls() {
  const query = useApiList<CallView>('/usage/calls', { search: useSelection() });
  const [open, setOpen] = useState<CallView>();
  const columns: Column<CallView>[] = [
    {
      title: 'Call',
      kind: 'main',
      cell: (call) => (
        <>
          <button type="button" className={clsx(ROW_LINK, 'max-w-full')} onClick={() => setOpen(call)}>
            {call.workflowName ?? OUTSIDE_RUNS} <span className="font-normal text-muted">· {call.step}</span>
          </button>
          <p className="truncate text-faint text-xs">
            {formatDateTime(call.createdAt)}
            {(call.trigger || call.sourceName) && ` · ${channelName(call.trigger, call.sourceName)}`}
          </p>
        </>
      ),
    },
    { title: 'Model', secondary: true, cell: ({ model }) => <span className="block max-w-48 truncate">{model}</span> },
    { title: 'Input', kind: 'number', secondary: true, cell: ({ inputTokens }) => formatCount(inputTokens) },
    { title: 'Output', kind: 'number', secondary: true, cell: ({ outputTokens }) => formatCount(outputTokens) },
    { title: 'Latency', kind: 'number', secondary: true, cell: latencyOf },
    {
      title: 'Cost',
      kind: 'number',
      cell: ({ costUsd, estimated }) => (
        <>
          {estimated && costUsd !== null && 'about '}
          <Cost costUsd={costUsd} />
        </>
      ),
    },
  ];
  const empty = (
    <EmptyState icon={ReceiptText} title="No calls in these days">
      Every call to a model is listed here, with what it cost.
    </EmptyState>
  );
  return (
    <>
      <Filters />
      <Listing query={query} empty={empty}>
        {(calls) => <Table label="Calls" columns={columns} rows={calls} rowKey={({ id }) => id} />}
      </Listing>
      {open && <CallDetails call={open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
