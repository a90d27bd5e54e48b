'use client';

import { Archive, Pencil, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { StoredValueView } from '@/lib/services/stored-values/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { StoredValueEditor } from './editor';

const COLUMNS: Column<StoredValueView>[] = [
  {
    title: 'Key',
    kind: 'main',
    cell: ({ key, value }) => (
      <>
        <code className="block truncate font-medium">{key}</code>
        <code className="block truncate text-faint text-xs">{JSON.stringify(value).slice(0, 200)}</code>
      </>
    ),
  },
  { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  { title: 'Expires', secondary: true, cell: ({ expiresAt }) => (expiresAt ? <Time value={expiresAt} /> : 'Never') },
];

export function StoredValues() {
  const canEdit = useCan('edit');
  const [prefix, setPrefix] = useState('');
  const [editing, setEditing] = useState<{ item?: StoredValueView }>();
  const query = useApiList<StoredValueView>('/stored-values', { search: { prefix: prefix || undefined } });
  const remove = useAction((key: string) => api.delete(`/stored-values?${new URLSearchParams({ key })}`), {
    refresh: ['/stored-values'],
  });

  async function ask({ key }: StoredValueView) {
    const description = 'Workflows will find no value under this key. This cannot be undone.';
    if (await confirm({ title: `Delete “${key}”?`, description, action: 'Delete', danger: true })) remove.mutate(key);
  }

  const actions: Column<StoredValueView> = {
    title: 'Actions',
    kind: 'actions',
    cell: (item) => (
      <span className="flex">
        <IconButton icon={Pencil} label={`Edit ${item.key}`} onClick={() => setEditing({ item })} />
        <IconButton icon={Trash2} label={`Delete ${item.key}`} onClick={() => ask(item)} />
      </span>
    ),
  };
  return (
    <Page
      title="Stored values"
      description="What workflows keep between runs, with the Key-Value Store node."
      actions={
        canEdit && (
          <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
            Set a value
          </Button>
        )
      }
    >
      <Input
        type="search"
        aria-label="Keys that begin with"
        placeholder="Keys that begin with…"
        value={prefix}
        onChange={({ target }) => setPrefix(target.value)}
        className="sm:max-w-xs"
      />
      <Listing
        query={query}
        empty={
          <EmptyState icon={Archive} title={prefix ? 'No key begins so' : 'No stored values yet'}>
            {prefix
              ? 'Upper and lower case count.'
              : 'A workflow can keep a cursor or a counter here, or the invoices that it has seen.'}
          </EmptyState>
        }
      >
        {(items) => (
          <Table
            label="Stored values"
            columns={canEdit ? [...COLUMNS, actions] : COLUMNS}
            rows={items}
            rowKey={({ key }) => key}
          />
        )}
      </Listing>
      {editing && <StoredValueEditor item={editing.item} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}
