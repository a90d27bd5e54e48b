import { Rocket, Terminal } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useStore } from 'zustand';
import { api } from '@/components/api/client';
import { useAction, useApi } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { Button, IconButton } from '@/components/ui/button';
import { Snippet } from '@/components/ui/copy';
import { Dialog } from '@/components/ui/dialog';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { Tooltip } from '@/components/ui/tooltip';
import { compile } from '@/lib/graph/compile';
import { catalogue } from '@/lib/nodes/catalogue';
import type { Publication, VersionSummary, VersionView } from '@/lib/services/versions/schema';
import { curlExample } from './call-example';
import { useSession, useStudio } from './state/context';
import { blockingCount } from './state/store';

/** Reads the published file, because the draft may ask for other inputs by now. */
function HowToCall({ version }: { version: number }) {
  const { workflowId } = useSession();
  const versions = useApi<{ items: VersionSummary[] }>(`/workflows/${workflowId}/versions`);
  const id = versions.data?.items.find(({ number }) => number === version)?.id;
  const published = useApi<VersionView>(`/versions/${id}`, { enabled: id !== undefined });
  const failed = [versions, published].find(({ error }) => error);
  if (failed?.error) return <ErrorState error={failed.error} onRetry={failed.refetch} />;
  if (!published.data) return <Skeleton rows={3} />;
  const { inputs } = compile(published.data.file, catalogue);
  return (
    <div className="grid grid-cols-1 gap-3">
      <Snippet text={curlExample(location.origin, workflowId, inputs)} label="Copy the command" />
      <p className="text-muted">
        Set <code>MILLRACE_KEY</code> to one of your{' '}
        <Link href="/keys" className="link">
          API keys
        </Link>
        . The answer comes when the run ends or waits for a person, or after 30 seconds. The run goes on either way.
      </p>
    </div>
  );
}

export function Publish() {
  const { autosave, workflowId } = useSession();
  const version = useStore(autosave.remote, (remote) => remote.publishedVersion);
  const hasChanges = useStore(autosave.remote, (remote) => remote.hasChanges);
  const isSaved = useStore(autosave.status, ({ kind }) => kind === 'saved');
  const blocking = useStudio(blockingCount);
  const [showsCall, setShowsCall] = useState(false);
  const publish = useAction(
    async () => {
      await autosave.settle();
      const publication = await api.post<Publication>(`/workflows/${workflowId}/publish`);
      autosave.remote.setState({ publishedVersion: publication.version, hasChanges: false });
    },
    { refresh: ['/workflows', '/credentials', '/variables'], onSuccess: () => setShowsCall(true) },
  );
  const isCurrent = !hasChanges && isSaved;
  const advice = isCurrent ? 'Callers get what you see' : 'Make this draft what callers get';
  return (
    <>
      {version !== null && <IconButton icon={Terminal} label="How to call it" onClick={() => setShowsCall(true)} />}
      <Tooltip label={blocking > 0 ? `Fix ${formatCount(blocking, 'blocking problem')} first` : advice}>
        <span className="flex">
          <Button
            variant={isCurrent ? 'secondary' : 'primary'}
            icon={Rocket}
            busy={publish.isPending}
            disabled={blocking > 0 || isCurrent}
            onClick={() => publish.mutate()}
          >
            {isCurrent ? 'Published' : 'Publish'}
          </Button>
        </span>
      </Tooltip>
      {version !== null && (
        <Dialog
          wide
          open={showsCall}
          onOpenChange={setShowsCall}
          title={`Version ${version} is live`}
          description="Callers get this version until you publish again."
        >
          <HowToCall version={version} />
        </Dialog>
      )}
    </>
  );
}
