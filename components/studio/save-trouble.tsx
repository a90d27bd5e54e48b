import { useStore } from 'zustand';
import { useAction } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { useSession } from './state/context';

/** Says why the draft is not saved, and offers the ways out. */
export function SaveTrouble() {
  const { autosave } = useSession();
  const status = useStore(autosave.status);
  const resolve = useAction((keep: 'mine' | 'theirs') => autosave.resolve(keep));
  if (status.kind !== 'conflict' && status.kind !== 'failed') return null;
  return (
    <div className="absolute inset-x-3 top-3 z-10 mx-auto max-w-xl rounded-md shadow-float">
      {status.kind === 'failed' ? (
        <Notice>
          <b>Your changes are not saved.</b> {status.message} They are kept in this tab
          {status.retrying && ', and saving is tried again by itself'}.
          <div className="mt-2">
            <Button size="sm" onClick={() => autosave.flush()}>
              Try now
            </Button>
          </div>
        </Notice>
      ) : (
        <Notice tone="warning">
          <b>Someone else has changed this workflow.</b> Nothing is saved until you choose. If you load theirs, Undo
          brings yours back.
          <div className="mt-2 flex gap-2">
            <Button size="sm" disabled={resolve.isPending} onClick={() => resolve.mutate('theirs')}>
              Load theirs
            </Button>
            <Button size="sm" disabled={resolve.isPending} onClick={() => resolve.mutate('mine')}>
              Keep mine and overwrite theirs
            </Button>
          </div>
        </Notice>
      )}
    </div>
  );
}
