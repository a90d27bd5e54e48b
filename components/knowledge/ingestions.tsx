import { FileText, Globe, Link2, RotateCw, Upload } from 'lucide-react';
import { useState } from 'react';
import type { IngestionView, PageFailure } from '@/lib/services/knowledge/ingestion/schema';
import { Can } from '../accounts/can';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { formatCount } from '../format';
import { Cost } from '../runs/fact-list';
import { StatusCell } from '../runs/status-cell';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Segmented } from '../ui/tabs';
import { Time } from '../ui/time';
import { scheduleOf } from './add-address';
import { IngestionActions } from './ingestion-actions';
import { ProgressBar } from './progress-bar';

const ICONS = { file: FileText, url: Link2, site: Globe };

function FailureList({ id }: { id: string }) {
  const query = useApiList<PageFailure>(`/ingestions/${id}/failures`);
  return (
    <Listing query={query} empty={<p className="p-4 text-muted">None is failing now.</p>}>
      {(failures) => (
        <ul className="divide-y">
          {failures.map(({ name, error }) => (
            <li key={name} className="wrap-anywhere py-2">
              <p className="font-medium">{name}</p>
              <p className="text-danger text-xs">{error}</p>
            </li>
          ))}
        </ul>
      )}
    </Listing>
  );
}

function FailedPages({ id, failedPages }: Pick<IngestionView, 'id' | 'failedPages'>) {
  const [open, setOpen] = useState(false);
  const title = `${formatCount(failedPages, 'page')} failed`;
  return (
    <>
      <button type="button" className="text-danger underline underline-offset-2" onClick={() => setOpen(true)}>
        {title}
      </button>
      <Dialog
        wide
        open={open}
        onOpenChange={setOpen}
        title={title}
        description="A page that fails keeps its earlier text in the store. Read the site again to retry."
      >
        <FailureList id={id} />
      </Dialog>
    </>
  );
}

function Summary({ ingestion }: { ingestion: IngestionView }) {
  const { id, name, origin, status, error, progress, sources, failedPages, nextAt } = ingestion;
  const Icon = ICONS[origin.kind];
  const isSite = origin.kind === 'site';
  const unread = progress?.pagesWithoutText ?? [];
  const every = origin.kind !== 'file' && origin.everyHours;
  return (
    <div className="flex gap-2.5">
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0 text-faint max-sm:hidden" strokeWidth={1.75} />
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
        <p className="wrap-anywhere whitespace-normal font-medium">{name}</p>
        {status === 'running' && progress ? (
          <div className="flex max-w-sm flex-wrap items-center gap-x-2 text-muted text-xs">
            <ProgressBar label={`Progress of ${name}`} {...progress} />
            {formatCount(progress.done)} of {formatCount(progress.total, isSite ? 'page' : 'chunk')}
          </div>
        ) : (
          <div className="flex flex-wrap gap-x-3 whitespace-normal text-faint text-xs empty:hidden">
            {isSite && sources > 0 && <span>{formatCount(sources, 'page')}</span>}
            {progress?.limit && (
              <span className="text-warning">Stopped at its limit of {progress.limit}, with pages unread</span>
            )}
            {unread.length > 0 && (
              <span className="line-clamp-2 text-warning">
                No text was found on {unread.length === 1 ? 'page' : 'pages'} {unread.join(', ')}
              </span>
            )}
            {failedPages > 0 && <FailedPages id={id} failedPages={failedPages} />}
            {every && nextAt && (
              <span>
                {scheduleOf(every)}, next <Time value={nextAt} />
              </span>
            )}
          </div>
        )}
        {error && <p className="wrap-anywhere whitespace-normal text-danger text-xs">{error}</p>}
      </div>
    </div>
  );
}

const COLUMNS: Column<IngestionView>[] = [
  { title: 'Name', kind: 'main', cell: (ingestion) => <Summary ingestion={ingestion} /> },
  { title: 'Status', cell: ({ status }) => <StatusCell status={status} /> },
  { title: 'Chunks', kind: 'number', secondary: true, cell: ({ chunks }) => formatCount(chunks) },
  { title: 'Tokens', kind: 'number', secondary: true, cell: ({ usage }) => formatCount(usage.totalTokens) },
  { title: 'Cost', kind: 'number', secondary: true, cell: ({ usage }) => <Cost costUsd={usage.costUsd} /> },
  { title: 'Last read', secondary: true, cell: ({ endedAt }) => endedAt && <Time value={endedAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: (ingestion) => (
      <Can right="edit">
        <IngestionActions ingestion={ingestion} />
      </Can>
    ),
  },
];

export function Ingestions({ path, failed }: { path: string; failed: number }) {
  const [chosen, setChosen] = useState<'all' | 'failed'>('all');
  const status = failed > 0 && chosen === 'failed' ? chosen : undefined;
  const query = useApiList<IngestionView>(`${path}/ingestions`, { search: { status } });
  const retry = useAction(() => api.post(`${path}/retry`), { refresh: [path], onSuccess: () => setChosen('all') });
  const canEdit = useCan('edit');
  const filters = [
    { value: 'all', label: 'All' },
    { value: 'failed', label: `${formatCount(failed)} failed` },
  ] as const;
  return (
    <div className="grid grid-cols-1 gap-3">
      {failed > 0 && (
        <div className="flex items-center justify-between gap-3">
          <Segmented label="Show" value={chosen} onChange={setChosen} options={filters} />
          <Can right="edit">
            <Button size="sm" icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate()}>
              Retry all that failed
            </Button>
          </Can>
        </div>
      )}
      <Listing
        query={query}
        empty={
          <EmptyState icon={Upload} title="Nothing has been added yet">
            {canEdit &&
              'Add a page or a whole site from the web, or drop files anywhere here: PDF, Word, Excel, CSV, HTML, Markdown, text, pictures and scans.'}
          </EmptyState>
        }
      >
        {(rows) => <Table label="Files, URLs and sites" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </div>
  );
}
