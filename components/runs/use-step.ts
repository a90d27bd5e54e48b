import { useQuery } from '@tanstack/react-query';
import type { StepState, StepView } from '@/lib/services/runs/schema';
import { api } from '../api/client';

/** With `state`, the step as `useRun` has it, the values are read once for each stage that the step reaches. */
export function useStep(runId: string, address: string | undefined, state?: StepState) {
  return useQuery({
    queryKey: ['step', runId, address, state && [state.status, state.attempts, state.durationMs, state.rounds]],
    async queryFn({ signal }) {
      const path = `/runs/${runId}/steps`;
      const page = await api.get<{ items: StepView[]; basedOn: string | null }>(path, { search: { address }, signal });
      return { step: page.items[0], basedOn: page.basedOn };
    },
    staleTime: state ? Number.POSITIVE_INFINITY : 0,
    enabled: address !== undefined,
    placeholderData: (before, query) =>
      query?.queryKey[1] === runId && query.queryKey[2] === address ? before : undefined,
  });
}

/** A run's input is that of its first step. */
export function useRunInput(runId: string, steps: ReadonlyMap<string, StepState>) {
  const [first] = steps.values();
  const { data } = useStep(runId, first?.address, first);
  return data && { input: data.step?.input, basedOn: data.basedOn };
}
