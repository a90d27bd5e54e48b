import { ArrowLeft, FileText, SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useState } from 'react';
import type { ChunkView, SourceView } from '@/lib/services/knowledge/schema';
import { Can } from '../accounts/can';
import { useApi, useApiList } from '../api/queries';
import { formatCount } from '../format';
import { setSearchParams } from '../search-params';
import { RemoveButton } from '../settings/remove-button';
import { IconButton } from '../ui/button';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { useSettled } from '../use-settled';
import { PassageText } from './passage';

const COLUMNS: Column<SourceView>[] = [
  {
    title: 'Source',
    kind: 'main',
    cell: ({ id, name }) => (
      <button type="button" className={`${ROW_LINK} max-w-full`} onClick={() => setSearchParams({ source: id })}>
        {/* The pages of a site differ only in how their names end. */}
        <span className="wrap-anywhere block whitespace-normal text-left">{name}</span>
      </button>
    ),
  },
  { title: 'Chunks', kind: 'number', cell: ({ chunks }) => formatCount(chunks) },
  { title: 'Characters', kind: 'number', secondary: true, cell: ({ characters }) => formatCount(characters) },
  { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id, storeId, name, chunks }) => (
      <Can right="edit">
        <RemoveButton
          list="/sources"
          refresh={`/stores/${storeId}`}
          id={id}
          name={name}
          verb="Remove"
          consequence={`Its ${formatCount(chunks, 'chunk')} will leave the store. A page of a site comes back with the next crawl.`}
        />
      </Can>
    ),
  },
];

function Chunks({ id }: { id: string }) {
  const path = `/sources/${encodeURIComponent(id)}`;
  const { data: source, error } = useApi<SourceView>(path);
  const query = useApiList<ChunkView>(`${path}/chunks`, { cursor: 'after' });
  return (
    <>
      <div className="flex items-center gap-2">
        <IconButton autoFocus icon={ArrowLeft} label="All sources" onClick={() => setSearchParams({ source: '' })} />
        <h2 className="wrap-anywhere min-w-0 font-semibold">{source?.name ?? 'Source'}</h2>
        {source && <span className="shrink-0 text-faint">{formatCount(source.chunks, 'chunk')}</span>}
      </div>
      {error?.status === 404 ? (
        <EmptyState icon={SearchX} title="This source is no longer in the store" />
      ) : (
        <Listing query={query} more="Show more" empty={<EmptyState icon={FileText} title="It has no chunks" />}>
          {(chunks) => (
            <ol aria-label="Chunks" className="card divide-y">
              {chunks.map(({ id, position, page, text, metadata }) => (
                <li key={id} className="grid grid-cols-1 gap-x-4 gap-y-1 p-4 sm:grid-cols-[7rem_minmax(0,1fr)]">
                  <p className="flex flex-wrap content-start gap-x-3 text-faint text-xs tabular-nums leading-5 sm:flex-col">
                    <span className="font-medium text-muted">Chunk {position + 1}</span>
                    {page !== null && <span>Page {page}</span>}
                    {typeof metadata.sheet === 'string' && (
                      <span className="max-w-full truncate">{metadata.sheet}</span>
                    )}
                    <span>{formatCount(text.length, 'character')}</span>
                  </p>
                  <PassageText text={text} />
                </li>
              ))}
            </ol>
          )}
        </Listing>
      )}
    </>
  );
}

function SourceTable({ path, search }: { path: string; search: string }) {
  const query = useApiList<SourceView>(`${path}/sources`, { cursor: 'after', search: { search: search || undefined } });
  const empty = search ? (
    <EmptyState icon={SearchX} title="No source has that in its name" />
  ) : (
    <EmptyState icon={FileText} title="No sources yet">
      Each file and page appears here with its chunks, whether it was added on this page or by a workflow.
    </EmptyState>
  );
  return (
    <Listing query={query} more="Show more" empty={empty}>
      {(rows) => <Table label="Sources" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
    </Listing>
  );
}

export function Sources({ path }: { path: string }) {
  const source = useSearchParams().get('source');
  const [search, setSearch] = useState('');
  const settled = useSettled(search.trim());
  return (
    <div className="grid grid-cols-1 gap-3">
      {source ? (
        <Chunks id={source} />
      ) : (
        <>
          <Input
            type="search"
            aria-label="Find a source by name"
            placeholder="Find a source by name"
            className="sm:max-w-64"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
          <SourceTable path={path} search={settled} />
        </>
      )}
    </div>
  );
}
