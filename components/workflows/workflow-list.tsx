'use client';

import { Activity, Archive, Copy, Ellipsis, Plus, Search, Workflow } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { useAction, useApiList } from '../api/queries';
import { Page } from '../shell/page';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { EmptyState } from '../ui/states';
import { type Column, ROW_LINK, Table } from '../ui/table';
import { Time } from '../ui/time';
import { toast } from '../ui/toast';
import { createDraft, duplicateDraft } from './drafts';

const refresh = ['/workflows'];

function Actions({ workflow: { id, name } }: { workflow: WorkflowSummary }) {
  const router = useRouter();
  const duplicate = useAction(() => duplicateDraft(id), {
    refresh,
    onSuccess: (copy) =>
      toast.success(`Duplicated “${name}”.`, { label: 'Open', run: () => router.push(`/workflows/${copy.id}`) }),
  });
  const archive = useAction(() => api.delete(`/workflows/${id}`), {
    refresh,
    onSuccess: () => toast.success(`Archived “${name}”.`),
  });
  async function askToArchive() {
    const description =
      'It leaves this list and takes no new runs, from the API either. Its past runs stay. This cannot be undone.';
    if (await confirm({ title: `Archive “${name}”?`, description, action: 'Archive', danger: true })) archive.mutate();
  }
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
      <MenuItem icon={Activity} onSelect={() => router.push(`/runs?workflowId=${id}`)}>
        Show runs
      </MenuItem>
      <MenuItem icon={Copy} onSelect={() => duplicate.mutate()}>
        Duplicate
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Archive} danger onSelect={askToArchive}>
        Archive
      </MenuItem>
    </Menu>
  );
}

const COLUMNS: Column<WorkflowSummary>[] = [
  {
    title: 'Name',
    kind: 'main',
    cell: ({ id, name, description }) => (
      <>
        <Link href={`/workflows/${id}`} prefetch={false} className={ROW_LINK}>
          {name}
        </Link>
        {description && <p className="truncate text-faint text-xs">{description}</p>}
      </>
    ),
  },
  {
    title: 'State',
    cell: ({ publishedVersion, hasChanges }) =>
      publishedVersion === null ? (
        <Badge>Draft</Badge>
      ) : (
        <span className="flex gap-1.5">
          <Badge tone="accent">Published v{publishedVersion}</Badge>
          {hasChanges && <Badge className="max-sm:hidden">Edited since</Badge>}
        </span>
      ),
  },
  { title: 'Edited', secondary: true, cell: ({ updatedAt }) => <Time value={updatedAt} /> },
  { title: 'Actions', kind: 'actions', cell: (workflow) => <Actions workflow={workflow} /> },
];

function Matches({ workflows }: { workflows: WorkflowSummary[] }) {
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const rows = workflows.filter(({ name, description }) =>
    words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
  );
  return (
    <>
      <div className="relative sm:w-72">
        <Search aria-hidden className="absolute inset-y-0 left-2.5 my-auto size-3.5 text-faint" />
        <Input
          type="search"
          aria-label="Search workflows"
          placeholder="Search workflows"
          className="pl-8"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      </div>
      {rows.length > 0 ? (
        <Table label="Workflows" columns={COLUMNS} rows={rows} rowKey={({ id }) => id} />
      ) : (
        <EmptyState icon={Search} title="No workflow matches">
          The search looks at names and descriptions.
        </EmptyState>
      )}
    </>
  );
}

export function WorkflowList() {
  const router = useRouter();
  const query = useApiList<WorkflowSummary>('/workflows');
  const create = useAction(createDraft, { refresh, onSuccess: ({ id }) => router.push(`/workflows/${id}`) });
  return (
    <Page
      title="Workflows"
      description="Draw a workflow, test it, and publish it as an API."
      actions={
        <Button
          variant="primary"
          icon={Plus}
          busy={create.isPending || create.isSuccess}
          onClick={() => create.mutate()}
        >
          New workflow
        </Button>
      }
    >
      <Listing
        query={query}
        empty={
          <EmptyState icon={Workflow} title="No workflows yet">
            “New workflow” opens a canvas with a Start node on it.
          </EmptyState>
        }
      >
        {(workflows) => <Matches workflows={workflows} />}
      </Listing>
    </Page>
  );
}
