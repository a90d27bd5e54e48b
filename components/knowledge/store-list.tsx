'use client';

import { BookOpen, Plus } from 'lucide-react';
import { useState } from 'react';
import { asText } from '@/lib/json';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { Can } from '../accounts/can';
import { useApiList } from '../api/queries';
import { formatCount } from '../format';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { BACKENDS } from './backend';
import { NewStore } from './new-store';

const COLUMNS: Column<StoreView>[] = [
  {
    title: 'Name',
    kind: 'main',
    cell: ({ id, name, description, backendError }) => (
      <>
        <Link href={`/knowledge/${id}`} className={ROW_LINK}>
          {name}
        </Link>
        {description && <p className="truncate text-faint text-xs">{description}</p>}
        {backendError && <p className="truncate text-danger text-xs">{backendError}</p>}
      </>
    ),
  },
  { title: 'Model', secondary: true, cell: ({ model }) => asText(model.model) },
  { title: 'Backend', secondary: true, cell: ({ backend }) => BACKENDS[backend.type].name },
  { title: 'Sources', kind: 'number', cell: ({ sources }) => formatCount(sources) },
  { title: 'Chunks', kind: 'number', cell: ({ chunks }) => formatCount(chunks) },
  { title: 'Created', secondary: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function StoreList() {
  const query = useApiList<StoreView>('/stores');
  const [creating, setCreating] = useState(false);
  return (
    <Page
      title="Knowledge"
      description="Stores of documents and web pages that agents and workflows search, and cite."
      actions={
        <Can right="edit">
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New store
          </Button>
        </Can>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={BookOpen} title="No stores yet">
            Make one, drop in files or crawl a site, and name it under Knowledge in an agent’s Configuration.
          </EmptyState>
        }
      >
        {(stores) => <Table label="Stores" columns={COLUMNS} rows={stores} rowKey={({ id }) => id} />}
      </Listing>
      {creating && <NewStore onClose={() => setCreating(false)} />}
    </Page>
  );
}
