'use client';

import { Download, SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { useEffect, useMemo, useState } from 'react';
import { useApi } from '../api/queries';
import { setSearchParams } from '../search-params';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Input } from '../ui/input';
import { EmptyState, ErrorState, Skeleton } from '../ui/states';
import { type OpenApi, type Operation, operationsOf } from './document';
import { accessOf, OperationRow } from './operation';

const TITLES: Record<string, string> = { v1: 'OpenAI protocol', mcp: 'MCP', 'openapi.json': 'OpenAPI', oauth: 'OAuth' };
const FIRST = ['Workflows', 'Runs', 'Approvals'];
const titleOf = (tag: string) => TITLES[tag] ?? tag.charAt(0).toUpperCase() + tag.slice(1).replaceAll('-', ' ');

function grouped(operations: Operation[], search: string): [string, Operation[]][] {
  const words = search.toLowerCase().split(/\s+/);
  const groups = new Map<string, Operation[]>();
  for (const operation of operations) {
    const { method, url, summary, tags } = operation;
    const title = titleOf(tags[0] ?? '');
    const text = [title, method, url, summary, accessOf(operation)].join(' ').toLowerCase();
    if (words.every((word) => text.includes(word))) groups.set(title, [...(groups.get(title) ?? []), operation]);
  }
  const rankOf = (title: string) => FIRST.indexOf(title) + 1 || FIRST.length + 1;
  return [...groups].sort(([a], [b]) => rankOf(a) - rankOf(b) || a.localeCompare(b));
}

function Routes({ source }: { source: OpenApi }) {
  const operations = useMemo(() => operationsOf(source), [source]);
  const [search, setSearch] = useState('');
  const open = useSearchParams().get('route');
  useEffect(() => {
    if (open) document.getElementById(open)?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  const groups = grouped(operations, search);
  return (
    <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[12rem_minmax(0,1fr)]">
      <div className="flex flex-col gap-2 lg:sticky lg:top-4 lg:max-h-[calc(100dvh-2rem)]">
        <Input
          type="search"
          aria-label="Search routes"
          placeholder="Search routes"
          className="shrink-0"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <nav aria-label="Subjects" className="grid overflow-y-auto max-lg:hidden">
          {groups.map(([title]) => (
            <a
              key={title}
              href={`#${title}`}
              className="rounded-md px-2 py-1 text-muted -outline-offset-2! hover:bg-hover hover:text-ink"
            >
              {title}
            </a>
          ))}
        </nav>
      </div>
      <div className="grid grid-cols-1 gap-6">
        {groups.map(([title, members]) => (
          <section key={title} id={title} className="scroll-mt-4">
            <h2 className="mb-2 font-semibold text-base">{title}</h2>
            <ul className="card overflow-hidden">
              {members.map((operation) => (
                <OperationRow
                  key={operation.id}
                  operation={operation}
                  isOpen={open === operation.id}
                  onToggle={() => setSearchParams({ route: open === operation.id ? undefined : operation.id })}
                />
              ))}
            </ul>
          </section>
        ))}
        {groups.length === 0 && (
          <EmptyState icon={SearchX} title="No route matches">
            Search by a path, a method, a right or what a route does.
          </EmptyState>
        )}
      </div>
    </div>
  );
}

export function Reference() {
  const { data, error, refetch } = useApi<OpenApi>('/openapi.json', { staleTime: Number.POSITIVE_INFINITY });
  const download = (
    <Button asChild icon={Download}>
      <a href="/api/v1/openapi.json" download>
        OpenAPI document
      </a>
    </Button>
  );
  const description = (
    <>
      Send an API key as <code>Authorization: Bearer KEY</code>. Beside each route is the right that the key needs as a
      scope.
    </>
  );
  return (
    <Page title="API reference" description={description} actions={download}>
      {data ? <Routes source={data} /> : error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />}
    </Page>
  );
}
