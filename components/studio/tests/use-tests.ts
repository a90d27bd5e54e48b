import { useEffect, useEffectEvent } from 'react';
import { useStore } from 'zustand';
import { api } from '@/components/api/client';
import { useAction, useApi, useRefresh } from '@/components/api/queries';
import type { TestSetView, TrialRequest, TrialView } from '@/lib/services/test-sets/schema';
import { useSession } from '../state/context';
import { setPath } from './paths';

const POLL_MS = 500;

/** How the saved draft stands, and its trials, which are followed while one is under way. */
export function useTests() {
  const { workflowId, autosave } = useSession();
  const path = `/workflows/${workflowId}/trials`;
  const set = useApi<TestSetView>(setPath(workflowId), { staleTime: 0 });
  const trials = useApi<{ items: TrialView[] }>(path, { staleTime: 0 });
  const running = trials.data?.items.filter(({ status }) => status === 'running').length ?? 0;
  const isSaved = useStore(autosave.status, ({ kind }) => kind === 'saved');
  const refresh = useRefresh();
  const poll = useEffectEvent(() => trials.refetch({ cancelRefetch: false }));
  const catchUp = useEffectEvent(() => refresh(setPath(workflowId), '/trials'));
  useEffect(() => {
    if (isSaved) void catchUp();
    if (running === 0) return;
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [running, isSaved]);
  return { set, trials };
}

/** Starts a trial of the cases, or a replay, once the draft on screen is saved. */
export function useStart(onStarted: (trial: TrialView) => void, inlineError = false) {
  const { workflowId, autosave } = useSession();
  const refresh = useRefresh();
  return useAction(
    async (request: TrialRequest | { runs: number }) => {
      await autosave.settle();
      const path = `/workflows/${workflowId}`;
      const trial = await api.post<TrialView>(`${path}/${'runs' in request ? 'replays' : 'trials'}`, request);
      await refresh(`${path}/trials`, setPath(workflowId));
      return trial;
    },
    { inlineError, onSuccess: onStarted },
  );
}
