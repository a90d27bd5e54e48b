'use client';

import { SearchX } from 'lucide-react';
import { useParams } from 'next/navigation';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { EmptyState, ErrorState, Skeleton } from '../ui/states';
import { RunDebugger } from './run-debugger';
import { reopenRun, useRun } from './use-run';

const NO_SUCH_RUN = (
  <EmptyState
    icon={SearchX}
    title="No such run"
    action={
      <Button asChild>
        <Link href="/runs">All runs</Link>
      </Button>
    }
  >
    The link may be incomplete, or belong to another workspace.
  </EmptyState>
);

export function RunPage() {
  const { id } = useParams<{ id: string }>();
  const { run, ...live } = useRun(id);
  if (run) return <RunDebugger key={id} run={run} {...live} />;
  const { error } = live;
  const failure =
    error && (error.status === 404 ? NO_SUCH_RUN : <ErrorState error={error} onRetry={() => reopenRun(id)} />);
  return <Page title="Run">{failure ?? <Skeleton />}</Page>;
}
