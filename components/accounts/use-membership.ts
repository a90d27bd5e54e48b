import { useIsMutating } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { MeView } from '@/lib/services/accounts/schema';
import { useApi } from '../api/queries';
import { forgetWorkspace, recallWorkspace, rememberWorkspace, settleIn } from '../api/workspace';
import { setSearchParams } from '../search-params';
import { signInPath } from './return-path';

/** For the shell: who is signed in, and in which workspace this tab works. */
export function useMembership() {
  recallWorkspace();
  const { data: me, error, isFetching, refetch } = useApi<MeView>('/me', { refetchInterval: 30_000 });
  const workspaceId = me?.workspace.id;
  // Not in an effect: the page's own links and requests come before the shell's effects.
  if (workspaceId) settleIn(workspaceId);

  const [isOutside, setOutside] = useState(false);
  if (!isOutside && error?.code === 'NOT_A_MEMBER') setOutside(true);

  useEffect(() => {
    if (isOutside) return forgetWorkspace();
    if (!workspaceId) return;
    rememberWorkspace();
    setSearchParams({ workspace: undefined });
    addEventListener('focus', rememberWorkspace);
    return () => removeEventListener('focus', rememberWorkspace);
  }, [workspaceId, isOutside]);

  // A change of password ends the session, and starts the next a moment later.
  const isBusy = useIsMutating() > 0 || isFetching;
  const signedOut = error?.status === 401 && !isBusy;
  useEffect(() => {
    // A full load, so that nothing cached outlives the session and a page with unsaved work can object.
    if (signedOut) location.replace(signInPath(location.pathname + location.search));
  }, [signedOut]);

  return { me, error, refetch, isOutside };
}
