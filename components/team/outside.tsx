import { Plus } from 'lucide-react';
import { useState } from 'react';
import type { AccountView } from '@/lib/services/accounts/schema';
import { Panel } from '../accounts/entrance';
import { signOut } from '../accounts/sign-out';
import { useAction, useApi } from '../api/queries';
import { homeOf } from '../api/workspace';
import { Standalone } from '../shell/standalone';
import { Button } from '../ui/button';
import { ErrorState, Skeleton } from '../ui/states';
import { NewWorkspace } from './new-workspace';
import { ROLE_WORDS } from './roles';

function Choice({ account: { workspaces, email, canCreateWorkspaces } }: { account: AccountView }) {
  const [creating, setCreating] = useState(false);
  const leave = useAction(signOut);
  const hasAny = workspaces.length > 0;
  return (
    <Panel
      title={hasAny ? 'Choose a workspace' : 'You are in no workspace'}
      description={
        hasAny ? `${email} is not a member of the one that was open here.` : `Ask someone to invite ${email} to theirs.`
      }
    >
      <ul className="divide-y overflow-hidden rounded-md border empty:hidden">
        {workspaces.map(({ id, name, role }) => (
          <li key={id}>
            <a href={homeOf(id)} className="flex h-10 items-center gap-3 px-3 -outline-offset-2 hover:bg-hover">
              <span className="flex-1 truncate font-medium">{name}</span>
              <span className="text-faint text-xs">{ROLE_WORDS[role].label}</span>
            </a>
          </li>
        ))}
      </ul>
      <div className="flex flex-wrap gap-2">
        {canCreateWorkspaces && (
          <Button icon={Plus} onClick={() => setCreating(true)}>
            New workspace
          </Button>
        )}
        <Button busy={leave.isPending} onClick={() => leave.mutate()}>
          Sign out
        </Button>
      </div>
      {creating && <NewWorkspace onClose={() => setCreating(false)} />}
    </Panel>
  );
}

/** For someone who is signed in, and no member of the tab's workspace. It never picks another for them unnoticed. */
export function Outside() {
  const { data, error, refetch, isFetchedAfterMount } = useApi<AccountView>('/account');
  if (error)
    return (
      <Standalone>
        <ErrorState error={error} onRetry={refetch} />
      </Standalone>
    );
  return <Standalone>{data && isFetchedAfterMount ? <Choice account={data} /> : <Skeleton />}</Standalone>;
}
