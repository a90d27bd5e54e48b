'use client';

import { Rocket, Workflow } from 'lucide-react';
import { useParams } from 'next/navigation';
import type { ChannelView } from '@/lib/services/channels/schema';
import type { VersionSummary, VersionView } from '@/lib/services/versions/schema';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { useApi } from '../api/queries';
import { Page } from '../shell/page';
import { Button } from '../ui/button';
import { Link } from '../ui/link';
import { EmptyState, ErrorState, Skeleton } from '../ui/states';
import { REFRESH_MS } from './deliveries';
import { Ways } from './ways';

function Live({ workflowId, number }: { workflowId: string; number: number }) {
  const path = `/workflows/${workflowId}`;
  const channels = useApi<{ items: ChannelView[] }>(`${path}/channels`, { refetchInterval: REFRESH_MS });
  const versions = useApi<{ items: VersionSummary[] }>(`${path}/versions`);
  const id = versions.data?.items.find((version) => version.number === number)?.id;
  const version = useApi<VersionView>(`/versions/${id}`, { enabled: id !== undefined });
  if (channels.data && version.data) {
    return <Ways workflowId={workflowId} file={version.data.file} channels={channels.data.items} />;
  }
  const failed = [channels, versions, version].find(({ error }) => error);
  return failed?.error ? <ErrorState error={failed.error} onRetry={failed.refetch} /> : <Skeleton />;
}

function describe({ publishedVersion, hasChanges }: WorkflowView): string | undefined {
  if (publishedVersion === null) return undefined;
  const draft = hasChanges ? ' The draft has changes that are not published.' : '';
  return `Version ${publishedVersion} is live, and can be reached in these ways.${draft}`;
}

export function PublishPage() {
  const { id } = useParams<{ id: string }>();
  const { data: workflow, error, refetch } = useApi<WorkflowView>(`/workflows/${id}`);
  if (!workflow)
    return <Page title="Publish">{error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton />}</Page>;
  const studio = (
    <Button asChild icon={Workflow}>
      <Link href={`/workflows/${id}`}>Edit in the Studio</Link>
    </Button>
  );
  return (
    <Page title={`Publish “${workflow.file.name}”`} description={describe(workflow)} actions={studio}>
      {workflow.publishedVersion === null ? (
        <EmptyState icon={Rocket} title="Not published yet">
          Publish it in the Studio. Its addresses, snippets and deliveries then show here.
        </EmptyState>
      ) : (
        <Live workflowId={id} number={workflow.publishedVersion} />
      )}
    </Page>
  );
}
