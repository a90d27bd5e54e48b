import { Rocket } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Input } from '@/components/ui/input';
import { ErrorState, Notice, Skeleton } from '@/components/ui/states';
import { useStudio } from '../state/context';
import { BeforePublishing } from '../tests/before-publishing';
import { useTests } from '../tests/use-tests';
import { Comparison } from './comparison';
import { useVersion, useVersions } from './use-versions';

interface ReviewProps {
  busy: boolean;
  error: Error | null;
  onPublish(note: string): void;
  onClose(): void;
}

/** The draft against the live version, before it takes that one's place. */
export function Review({ busy, error, onPublish, onClose }: ReviewProps) {
  const draft = useStudio(({ file }) => file);
  const [note, setNote] = useState('');
  const { query, versions, live } = useVersions();
  const published = useVersion(live?.id);
  const failed = [query, published].find((read) => read.error);
  const tests = useTests();
  const before = versions?.length === 0 ? { ...draft, nodes: [], edges: [] } : published.data?.file;
  const next = versions?.[0] && `version ${versions[0].number + 1}`;
  return (
    <Dialog
      full
      guarded
      open
      title="Review and publish"
      description={`What changes for callers${live ? `, who get version ${live.number} now` : ''}.`}
      onOpenChange={onClose}
    >
      <div className="flex min-h-0 flex-1 flex-col-reverse">
        <form
          className="flex flex-wrap justify-end gap-2 border-t p-3"
          onSubmit={(event) => {
            event.preventDefault();
            onPublish(note);
          }}
        >
          {error && (
            <div className="w-full">
              <Notice>{error.message}</Notice>
            </div>
          )}
          <Input
            aria-label="Note"
            placeholder="What changed, and why? (optional)"
            maxLength={2000}
            className="flex-1 basis-64"
            value={note}
            onChange={({ target }) => setNote(target.value)}
          />
          <Button onClick={onClose}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            icon={Rocket}
            busy={busy}
            disabled={Boolean(tests.set.data?.obstacle)}
          >
            Publish {next}
          </Button>
        </form>
        <BeforePublishing tests={tests} />
        {before ? (
          <Comparison before={before} after={draft} />
        ) : (
          <div className="flex-1 p-4">
            {failed?.error ? <ErrorState error={failed.error} onRetry={failed.refetch} /> : <Skeleton />}
          </div>
        )}
      </div>
    </Dialog>
  );
}
