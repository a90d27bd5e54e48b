'use client';

import { Download, ScrollText } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { AuditEventView } from '@/lib/services/audit/schema';
import { useMe } from '../accounts/use-me';
import { apiUrl } from '../api/client';
import { useApiList } from '../api/queries';
import { formatDateTime } from '../format';
import { setSearchParams } from '../search-params';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Segmented } from '../ui/tabs';
import { AuditFilters, NO_FILTERS, useAuditFilter } from './filters';

const LOGS = [
  { value: 'workspace', label: 'This workspace' },
  { value: 'instance', label: 'The instance' },
] as const;

const KINDS = { person: undefined, key: 'API key', operator: 'Operator' };

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(', ') || 'none';
  if (typeof value !== 'string') return JSON.stringify(value);
  return /^\d{4}-\d\d-\d\dT/.test(value) && Date.parse(value) ? formatDateTime(value) : value;
}

const spaced = (name: string) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

function Deed({ summary, target, targetName, details, actor, at, unconfirmed }: AuditEventView) {
  const facts = Object.entries(details).flatMap(([name, value]) =>
    value === null ? [] : `${spaced(name)}: ${inWords(value)}`,
  );
  return (
    <div className="wrap-anywhere whitespace-normal">
      <span className="mr-2 font-medium">{summary}</span>
      {target && (
        <button
          type="button"
          className="link text-left"
          title={`Show only ${target}`}
          onClick={() => setSearchParams({ target })}
        >
          {targetName ?? target}
        </button>
      )}
      {unconfirmed && (
        <p className="text-muted text-xs">The server was interrupted, so this may not have taken effect.</p>
      )}
      {facts.length > 0 && <p className="text-faint text-xs">{facts.join(' · ')}</p>}
      <p className="text-muted text-xs lg:hidden">
        {actor} · {formatDateTime(at)}
      </p>
    </div>
  );
}

const COLUMNS: Column<AuditEventView>[] = [
  { title: 'Action', kind: 'main', cell: Deed },
  {
    title: 'Who',
    secondary: true,
    cell: ({ actor, actorKind }) => (
      <span className="flex max-w-80 items-center gap-2">
        <span className="truncate">{actor}</span>
        {KINDS[actorKind] && <Badge>{KINDS[actorKind]}</Badge>}
      </span>
    ),
  },
  { title: 'When', secondary: true, cell: ({ at }) => <time dateTime={at}>{formatDateTime(at)}</time> },
];

const NONE = (
  <EmptyState icon={ScrollText} title="Nothing to show">
    No change or sign-in in this log fits the filters.
  </EmptyState>
);

export function AuditLog() {
  const isOperator = useMe()?.user?.isOperator;
  const log = useSearchParams().get('log') === 'instance' && isOperator ? 'instance' : 'workspace';
  const path = log === 'instance' ? '/instance/audit' : '/audit';
  const search = useAuditFilter();
  const query = useApiList<AuditEventView>(path, { search });
  const actions = (
    <div className="flex flex-wrap items-center gap-2">
      {isOperator && (
        <Segmented
          label="Log"
          value={log}
          options={LOGS}
          onChange={(chosen) => setSearchParams({ ...NO_FILTERS, log: chosen })}
        />
      )}
      <Button asChild icon={Download}>
        <a href={apiUrl(`${path}/export`, search)} download>
          Export CSV
        </a>
      </Button>
    </div>
  );
  return (
    <Page
      title="Audit log"
      description="Who changed what, and who signed in. Entries cannot be changed or removed."
      actions={actions}
    >
      <AuditFilters path={path} targetName={query.data?.[0]?.targetName} />
      <Listing query={query} empty={NONE}>
        {(rows) => <Table label="Audit log" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />}
      </Listing>
    </Page>
  );
}
