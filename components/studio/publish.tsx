import { MessagesSquare, Radio, Rocket, Terminal } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/queries';
import { formatCount } from '@/components/format';
import { onFirstUse } from '@/components/on-first-use';
import { Button, IconButton } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Link } from '@/components/ui/link';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { Tooltip } from '@/components/ui/tooltip';
import { substanceOf } from '@/lib/graph/diff';
import type { TestSetView } from '@/lib/services/test-sets/schema';
import type { Publication } from '@/lib/services/versions/schema';
import { useSession, useStudio } from './state/context';
import { blockingCount } from './state/store';
import { AFTER_PUBLISHING, useVersion, useVersions } from './versions/use-versions';

const RestPanel = onFirstUse(async () => (await import('@/components/publish/rest-panel')).RestPanel, <Skeleton />);
const Review = onFirstUse(async () => (await import('./versions/review')).Review);

/** Reads the published file, because the draft may ask for other inputs by now. */
function HowToCall() {
  const { workflowId } = useSession();
  const { query, live } = useVersions();
  const published = useVersion(live?.id);
  const failed = [query, published].find(({ error }) => error);
  if (failed?.error) return <ErrorState error={failed.error} onRetry={failed.refetch} />;
  if (!published.data) return <Skeleton rows={3} />;
  return (
    <div className="grid grid-cols-1 gap-3">
      <RestPanel workflowId={workflowId} file={published.data.file} />
      <div className="flex flex-wrap gap-2">
        {published.data.file.agent && (
          <Button asChild icon={MessagesSquare}>
            <Link href={`/workflows/${workflowId}/publish?way=web-chat`}>Put it on your site</Link>
          </Button>
        )}
        <Button asChild icon={Radio}>
          <Link href={`/workflows/${workflowId}/publish`}>All channels and their addresses</Link>
        </Button>
      </div>
    </div>
  );
}

/** Whether callers get what is on screen. While a save is on its way, the server's word is about an earlier draft. */
function useIsCurrent(): boolean {
  const { autosave, store } = useSession();
  const hasChanges = useStore(autosave.remote, (remote) => remote.hasChanges);
  const isSaved = useStore(autosave.status, ({ kind }) => kind === 'saved');
  const [saved, setSaved] = useState(store.getState().file);
  useEffect(
    () => autosave.status.subscribe(({ kind }) => kind === 'saved' && setSaved(store.getState().file)),
    [autosave, store],
  );
  const file = useStudio((state) => (hasChanges || isSaved ? saved : state.file));
  return useMemo(
    () => !hasChanges && (file === saved || substanceOf(file) === substanceOf(saved)),
    [hasChanges, file, saved],
  );
}

export function Publish() {
  const { autosave, workflowId } = useSession();
  const version = useStore(autosave.remote, (remote) => remote.publishedVersion);
  const isCurrent = useIsCurrent();
  const blocking = useStudio(blockingCount);
  const [shows, setShows] = useState<'review' | 'call'>();
  const publish = useAction(
    async (note?: string) => {
      await autosave.settle();
      const publication = await api.post<Publication>(`/workflows/${workflowId}/publish`, { note });
      autosave.remote.setState({ publishedVersion: publication.version, hasChanges: false });
    },
    { refresh: AFTER_PUBLISHING, inlineError: shows === 'review', onSuccess: () => setShows('call') },
  );
  // The first version has nothing to be compared with, so only required tests call for a review.
  const begin = useAction(async () => {
    await autosave.settle();
    publish.reset();
    const isFirst = (await autosave.fetchRemote()).publishedVersion === null;
    if (isFirst && !(await api.get<TestSetView>(`/workflows/${workflowId}/test-set`)).obstacle)
      publish.mutate(undefined);
    else setShows('review');
  });
  const advice = isCurrent ? 'Callers get what you see' : 'Make this draft what callers get';
  return (
    <>
      {version !== null && (
        <Button asChild variant="ghost" icon={Radio}>
          <Link href={`/workflows/${workflowId}/publish`}>
            <span className="max-xl:sr-only">Channels</span>
          </Link>
        </Button>
      )}
      {version !== null && (
        <span className="flex max-sm:hidden">
          <IconButton icon={Terminal} label="How to call it" onClick={() => setShows('call')} />
        </span>
      )}
      <Tooltip label={blocking > 0 ? `Fix ${formatCount(blocking, 'blocking problem')} first` : advice}>
        <span className="flex">
          <Button
            variant={isCurrent ? 'secondary' : 'primary'}
            icon={Rocket}
            busy={begin.isPending || publish.isPending}
            disabled={blocking > 0 || isCurrent}
            onClick={() => begin.mutate()}
          >
            {isCurrent ? 'Published' : 'Publish'}
          </Button>
        </span>
      </Tooltip>
      {shows === 'review' && (
        <Review
          busy={publish.isPending}
          error={publish.error}
          onPublish={publish.mutate}
          onClose={() => setShows(undefined)}
        />
      )}
      {version !== null && (
        <Dialog
          wide
          open={shows === 'call'}
          onOpenChange={() => setShows(undefined)}
          title={`Version ${version} is live`}
          description="Callers get this version until you publish again."
        >
          <HowToCall />
        </Dialog>
      )}
    </>
  );
}
