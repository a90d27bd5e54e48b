'use client';

import { Archive, Bot, Folder, Plus, Search, Workflow } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useDeferredValue, useMemo, useState } from 'react';
import type { WorkflowSummary } from '@/lib/services/workflows/schema';
import { Can } from '../accounts/can';
import { useAction, useApiList } from '../api/queries';
import { AddDemos } from '../gallery/add-demos';
import { TemplatesLink } from '../gallery/templates-link';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Input } from '../ui/input';
import { Listing } from '../ui/listing';
import { EmptyState } from '../ui/states';
import { createAgent, createWorkflow } from './drafts';
import { EditFolder, foldersOf, type Shelf, Shelves, useShelf } from './folders';
import { Import } from './import';
import { WorkflowTable } from './workflow-table';

/** Case and accents do not count in a search. */
const folded = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

function Matches({ workflows, search, ...shelf }: Shelf & { workflows: WorkflowSummary[]; search: string }) {
  const { folder } = shelf;
  const folders = useMemo(() => [...foldersOf(workflows).keys()], [workflows]);
  const shelved = useMemo(
    () =>
      workflows
        .filter((workflow) => folder === undefined || workflow.folder === folder)
        .map((workflow) => ({
          workflow,
          text: folded([workflow.name, workflow.description, workflow.folder].join(' ')),
        })),
    [workflows, folder],
  );
  const rows = useMemo(() => {
    const words = folded(search).split(/\s+/);
    return shelved.filter(({ text }) => words.every((word) => text.includes(word))).map(({ workflow }) => workflow);
  }, [shelved, search]);
  if (rows.length > 0) return <WorkflowTable key={`${folder} ${search}`} rows={rows} folders={folders} {...shelf} />;
  return shelved.length > 0 ? (
    <EmptyState icon={Search} title="No workflow matches">
      The search looks at names, descriptions and folders{folder && `, within ${folder}`}.
    </EmptyState>
  ) : (
    <EmptyState icon={Folder} title="This folder is empty">
      It stays only if you create, import or move a workflow into it.
    </EmptyState>
  );
}

function CreateButtons({ folder }: Shelf) {
  const router = useRouter();
  const create = useAction((make: typeof createAgent) => make(folder), {
    refresh: ['/workflows'],
    onSuccess: ({ id }) => router.push(`/workflows/${id}`),
  });
  const making = (make: typeof createAgent) => ({
    busy: create.variables === make && (create.isPending || create.isSuccess),
    onClick: () => create.mutate(make),
  });
  return (
    <>
      <TemplatesLink className="max-sm:hidden">Templates</TemplatesLink>
      <Import folder={folder} />
      <Button icon={Bot} {...making(createAgent)}>
        New agent
      </Button>
      <Button variant="primary" icon={Plus} {...making(createWorkflow)}>
        New workflow
      </Button>
    </>
  );
}

const HEAD_STARTS = (
  <Can right="edit">
    <div className="flex flex-wrap justify-center gap-2">
      <TemplatesLink>Start from a template</TemplatesLink>
      <AddDemos />
    </div>
  </Can>
);

const NONE_YET = (
  <EmptyState icon={Workflow} title="No workflows yet" action={HEAD_STARTS}>
    <Can right="edit" otherwise="They appear here when an editor makes them.">
      “New workflow” opens a canvas, and “New agent” needs only a model and instructions. Or drop an exported file here.
    </Can>
  </EmptyState>
);

const NONE_ARCHIVED = (
  <EmptyState icon={Archive} title="Nothing is archived">
    An archived workflow takes no runs, and waits here until you restore it.
  </EmptyState>
);

export function WorkflowList() {
  const shelf = useShelf();
  const { folder, archived = false } = shelf;
  const inUse = useApiList<WorkflowSummary>('/workflows');
  const archive = useApiList<WorkflowSummary>('/workflows', { search: { archived: true }, enabled: archived });
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed);
  return (
    <Page
      title="Workflows"
      description="Draw a workflow, test it, and publish it as an API."
      actions={
        <Can right="edit">
          <CreateButtons folder={folder} />
        </Can>
      }
    >
      <div className="grid grid-cols-1 items-start gap-x-6 gap-y-3 lg:grid-cols-[11rem_minmax(0,1fr)]">
        <Shelves workflows={inUse.data} />
        <div className="grid grid-cols-1 gap-3">
          <div className="flex justify-between gap-2">
            <div className="relative max-sm:flex-1 sm:w-72">
              <Search aria-hidden className="absolute inset-y-0 left-2.5 my-auto size-3.5 text-faint" />
              <Input
                type="search"
                aria-label="Search workflows"
                placeholder="Search workflows"
                className="pl-8"
                value={typed}
                onChange={({ target }) => setTyped(target.value)}
              />
            </div>
            {inUse.data?.some((workflow) => workflow.folder === folder) && folder && (
              <Can right="edit">
                <EditFolder folder={folder} />
              </Can>
            )}
          </div>
          <Listing query={archived ? archive : inUse} empty={archived ? NONE_ARCHIVED : NONE_YET}>
            {(workflows) => <Matches workflows={workflows} search={search} {...shelf} />}
          </Listing>
        </div>
      </div>
    </Page>
  );
}
