import { History } from 'lucide-react';
import Link from 'next/link';
import { useStore } from 'zustand';
import { useAction } from '@/components/api/queries';
import { formatCost } from '@/components/format';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/states';
import { Tooltip } from '@/components/ui/tooltip';
import { describeKeys } from './commands/keys';
import { useCommands } from './commands/use-commands';
import { Publish } from './publish';
import { useSession, useStudio } from './state/context';

const SAVE_WORDS = { saved: 'Saved', saving: 'Saving…', failed: 'Not saved', conflict: 'Not saved' };

export function Header() {
  const { store, autosave, workflowId } = useSession();
  const { test } = useCommands();
  const name = useStudio(({ file }) => file.name);
  const budgetUsd = useStudio(({ file }) => file.budgetUsd);
  const { kind } = useStore(autosave.status);
  const { publishedVersion, hasChanges } = useStore(autosave.remote);
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-2 border-b bg-surface px-4 py-1">
      <title>{`${name} · Millrace`}</title>
      <Link href="/workflows" className="text-muted hover:text-ink max-sm:hidden">
        Workflows
      </Link>
      <span aria-hidden className="text-line-strong max-sm:hidden">
        /
      </span>
      <h1 className="-ml-1.5 flex min-w-0 max-w-80">
        <button
          type="button"
          title="Name, description and budget"
          onClick={() => store.setState({ selection: new Set(), wanted: { field: undefined } })}
          className="h-7 truncate rounded-md px-1.5 font-semibold hover:bg-hover"
        >
          {name}
        </button>
      </h1>
      <Badge tone={publishedVersion === null ? 'neutral' : 'success'}>
        {publishedVersion === null ? 'Draft' : `Version ${publishedVersion} live`}
      </Badge>
      {publishedVersion !== null && hasChanges && <Badge>Unpublished changes</Badge>}
      <span
        role="status"
        aria-label="Save status"
        className={`flex-1 whitespace-nowrap text-xs ${kind === 'failed' || kind === 'conflict' ? 'text-danger' : 'text-faint'}`}
      >
        {SAVE_WORDS[kind]}
      </span>
      {budgetUsd !== undefined && <Badge className="max-lg:hidden">At most {formatCost(budgetUsd)} a run</Badge>}
      <Button asChild variant="ghost" icon={History} className="max-sm:hidden">
        <Link href={`/runs?workflowId=${workflowId}`}>Runs</Link>
      </Button>
      <Tooltip label={test.label} shortcut={describeKeys(test.keys)}>
        <Button icon={test.icon} onClick={test.run}>
          Test
        </Button>
      </Tooltip>
      <Publish />
    </header>
  );
}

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
