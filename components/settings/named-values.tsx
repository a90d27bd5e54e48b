import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { UseView } from '@/lib/services/uses/schema';
import type { ListQuery } from '../api/queries';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Listing } from '../ui/listing';
import { type Column, Table } from '../ui/table';
import { Time } from '../ui/time';
import { Uses } from './uses';

interface Named {
  name: string;
  updatedAt: string;
  uses?: UseView[] | undefined;
}

interface NamedValuesProps<Item> {
  noun: 'variable' | 'credential';
  title: string;
  description: ReactNode;
  query: ListQuery<Item>;
  empty: ReactNode;
  /** Left out for a member who may not add one. */
  onAdd: (() => void) | undefined;
  summary(item: Item): ReactNode;
  actions: ((item: Item) => ReactNode) | undefined;
  children: ReactNode;
}

/** The page of variables, or of credentials. Both are values that workflows read by name. */
export function NamedValues<Item extends Named>(props: NamedValuesProps<Item>) {
  const { noun, title, description, query, empty, onAdd, summary, actions, children } = props;
  const columns: Column<Item>[] = [
    {
      title: 'Name',
      kind: 'main',
      cell: (item) => (
        <>
          {summary(item)}
          <p className="text-xs lg:hidden">
            <Uses name={item.name} uses={item.uses} />
          </p>
        </>
      ),
    },
    { title: 'Used', secondary: true, cell: ({ name, uses }) => <Uses name={name} uses={uses} /> },
    { title: 'Changed', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  ];
  if (actions) {
    const cell = (item: Item) => <span className="flex items-center justify-end">{actions(item)}</span>;
    columns.push({ title: 'Actions', kind: 'actions', cell });
  }
  const add = onAdd && (
    <Button variant="primary" icon={Plus} onClick={onAdd}>
      New {noun}
    </Button>
  );
  return (
    <Page title={title} description={description} actions={add}>
      <Listing query={query} empty={empty}>
        {(items) => <Table label={title} columns={columns} rows={items} rowKey={({ name }) => name} />}
      </Listing>
      {children}
    </Page>
  );
}
