'use client';

import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import type { KeyView } from '@/lib/services/keys/schema';
import { apiUrl } from '../api/client';
import { useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { NewKey } from './new-key';
import { RemoveButton } from './remove-button';

function Expiry({ expiresAt }: KeyView) {
  if (!expiresAt) return 'Never';
  return Date.parse(expiresAt) > Date.now() ? <Time value={expiresAt} /> : <Badge tone="danger">Expired</Badge>;
}

const COLUMNS: Column<KeyView>[] = [
  {
    title: 'Name',
    kind: 'main',
    cell: ({ name, prefix, scopes }) => (
      <>
        <p className="truncate font-medium">{name}</p>
        <p className="whitespace-normal text-faint text-xs">
          <code>{prefix}…</code> · {scopes.join(', ') || 'no scope left'}
        </p>
      </>
    ),
  },
  {
    title: 'Made by',
    secondary: true,
    cell: ({ createdBy }) => <p className="max-w-56 truncate">{createdBy ?? 'Command line'}</p>,
  },
  { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    title: 'Last used',
    secondary: true,
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : 'Never'),
  },
  { title: 'Expires', cell: Expiry },
  {
    title: 'Actions',
    kind: 'actions',
    cell: ({ id, name }) => (
      <RemoveButton
        list="/keys"
        id={id}
        name={name}
        verb="Revoke"
        consequence="Programs that use this key will be refused, and the keys and invitations that it made go with it. This cannot be undone."
      />
    ),
  },
];

export function Keys() {
  const query = useApiList<KeyView>('/keys');
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title="API keys"
      description={
        <>
          Programs run published workflows with a key. The{' '}
          <a href={apiUrl('/openapi.json')} className="link">
            OpenAPI document
          </a>{' '}
          lists every route.
        </>
      }
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
          New key
        </Button>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={KeyRound} title="No API keys yet">
            Make one for each program, so that you can revoke it alone.
          </EmptyState>
        }
      >
        {(keys) => <Table label="API keys" columns={COLUMNS} rows={keys} rowKey={({ id }) => id} />}
      </Listing>
      {creating && <NewKey onClose={() => setCreating(false)} />}
    </Page>
  );
}
