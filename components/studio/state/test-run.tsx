import { createContext, type ReactNode, use, useEffect, useEffectEvent, useMemo } from 'react';
import { useApi, useRefresh } from '@/components/api/queries';
import { type LiveRun, useRun } from '@/components/runs/use-run';
import { LIMITS } from '@/lib/limits';
import type { RunSummary, StepView } from '@/lib/services/runs/schema';
import { ownSteps, summarise } from './activity';
import { useSession, useStudio } from './context';

const TestRunContext = createContext<LiveRun | undefined>(undefined);

export const useTestRun = () => use(TestRunContext);

/** Follows the test run, and lights its path. */
export function TestRunProvider({ children }: { children: ReactNode }) {
  const { store } = useSession();
  const live = useRun(useStudio((state) => state.runId));
  const refresh = useEffectEvent(useRefresh());
  const { steps, run } = live;
  useEffect(() => {
    store.setState(({ file, activity }) => ({ activity: summarise(ownSteps(file, steps.values()), activity) }));
  }, [store, steps]);
  useEffect(() => {
    if (run?.status) void refresh('/runs', '/approvals');
  }, [run?.status]);
  return <TestRunContext value={live}>{children}</TestRunContext>;
}

export interface LastRun {
  id: string | undefined;
  /** Each node's first step, so that the values of a loop's nodes belong to one pass. */
  steps: ReadonlyMap<string, StepView>;
}

/** The test run on the canvas, or else the workflow's latest run. */
export function useLastRun(): LastRun {
  const { store, workflowId } = useSession();
  const testRunId = useStudio((state) => state.runId);
  const latest = useApi<{ items: RunSummary[] }>('/runs', { search: { workflowId, limit: 1 }, staleTime: 30_000 });
  const id = testRunId ?? latest.data?.items[0]?.id;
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
