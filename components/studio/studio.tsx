'use client';

import { useQuery } from '@tanstack/react-query';
import { FileQuestion, LoaderCircle } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useCan } from '@/components/accounts/use-can';
import { api } from '@/components/api/client';
import { onFirstUse } from '@/components/on-first-use';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { EmptyState, ErrorState } from '@/components/ui/states';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { Autosave } from './state/autosave';
import { type Session, SessionContext } from './state/context';
import { createStudioStore } from './state/store';
import { TestRunProvider } from './state/test-run';
import { createView } from './state/view';
import { Workbench } from './workbench';

const Reader = onFirstUse(async () => (await import('./reader')).Reader);

// The server lays out what has no position, so that opening never needs the layout engine.
const readDraft = (id: string) =>
  api.get<WorkflowView>(`/workflows/${encodeURIComponent(id)}`, { search: { laidOut: true } });

function openSession(workflow: WorkflowView): Session {
  const store = createStudioStore(workflow.file);
  return { workflowId: workflow.id, store, view: createView(), autosave: new Autosave(store, workflow) };
}

function Editor({ draft }: { draft: WorkflowView }) {
  const [session] = useState(() => openSession(draft));
  useEffect(() => session.autosave.watch(), [session]);
  return (
    <SessionContext value={session}>
      <TestRunProvider>
        <Workbench />
      </TestRunProvider>
    </SessionContext>
  );
}

export function Studio({ id }: { id: string }) {
  const canEdit = useCan('edit');
  // The draft is read once for each visit. From then on the editor owns it, and a cached copy would be out of date.
  const { data, error, refetch } = useQuery({
    queryKey: ['studio', id, canEdit],
    queryFn: () => readDraft(id),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  if (data) return canEdit ? <Editor key={id} draft={data} /> : <Reader workflow={data} />;
  if (error?.status === 404) {
    const back = (
      <Button asChild>
        <Link href="/workflows">All workflows</Link>
      </Button>
    );
    return (
      <EmptyState icon={FileQuestion} title="There is no such workflow" action={back}>
        It may have been archived, or belong to another workspace.
      </EmptyState>
    );
  }
  if (error) return <ErrorState error={error} onRetry={refetch} />;
  return (
    <div role="status" aria-label="Loading" className="grid h-full place-items-center">
      <LoaderCircle aria-hidden className="size-5 text-faint motion-safe:animate-spin" />
    </div>
  );
}
