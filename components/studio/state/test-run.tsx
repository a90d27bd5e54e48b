import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useEffectEvent, useMemo } from 'react';
import { useApi, useRefresh } from '@/components/api/queries';
import { useRun } from '@/components/runs/use-run';
import { setSearchParams } from '@/components/search-params';
import { LIMITS } from '@/lib/limits';
import type { RunSummary, StepView } from '@/lib/services/runs/schema';
import { ownSteps, summarise } from './activity';
import { useSession, useStudio } from './context';

export const useTestRun = () => useRun(useStudio((state) => state.runId));

/** Puts the run that `?run=` names on the canvas, until another takes its place. */
function useLinkedRun(): void {
  const { store } = useSession();
  const linked = useSearchParams().get('run');
  useEffect(() => {
    if (!linked) return;
    store.setState({ runId: linked, dock: 'test', tab: 'run' });
    return store.subscribe(({ runId }) => runId !== linked && setSearchParams({ run: undefined }));
  }, [store, linked]);
}

/** Follows the test run, and lights its path. */
export function TestRunProvider({ children }: { children: ReactNode }) {
  const { store } = useSession();
  const { steps, run } = useTestRun();
  const refresh = useEffectEvent(useRefresh());
  useLinkedRun();
  useEffect(() => {
    store.setState(({ file, activity }) => ({ activity: summarise(ownSteps(file, steps.values()), activity) }));
  }, [store, steps]);
  useEffect(() => {
    if (run?.id && run.status) void refresh('/runs', '/approvals');
  }, [run?.id, run?.status]);
  return children;
}

/** The test run on the canvas, or else the workflow's latest run. */
export function useLastRunId(): string | undefined {
  const { workflowId } = useSession();
  const latest = useApi<{ items: RunSummary[] }>('/runs', { search: { workflowId, limit: 1 }, staleTime: 30_000 });
  return useStudio((state) => state.runId) ?? latest.data?.items[0]?.id;
}

export interface LastRun {
  id: string | undefined;
  /** Each node's first step, so that the values of a loop's nodes belong to one pass. */
  steps: ReadonlyMap<string, StepView>;
}

export function useLastRun(): LastRun {
  const { store } = useSession();
  const id = useLastRunId();
  const { data } = useApi<{ items: StepView[] }>(`/runs/${id}/steps`, {
    search: { limit: LIMITS.nodes },
    enabled: id !== undefined,
    staleTime: 30_000,
  });
  return useMemo(() => {
    const steps = ownSteps(store.getState().file, data?.items ?? []).reverse();
    return { id, steps: new Map(steps.map((step) => [step.node, step])) };
  }, [store, id, data]);
}
