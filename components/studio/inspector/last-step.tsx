import { FlaskConical } from 'lucide-react';
import { useMemo, useState } from 'react';
import { StepDetail } from '@/components/runs/step-detail';
import { Select } from '@/components/ui/input';
import { EmptyState } from '@/components/ui/states';
import { ownSteps } from '../state/activity';
import { useSession } from '../state/context';
import { useLastRun, useTestRun } from '../state/test-run';

const MOST_PASSES = 200;

/** What a node got and gave in the last run, pass by pass. */
export function LastStep({ node }: { node: string }) {
  const { store } = useSession();
  const live = useTestRun();
  const last = useLastRun();
  const [chosen, setChosen] = useState<string>();
  const passes = useMemo(
    () => ownSteps(store.getState().file, live?.steps.values() ?? []).filter((step) => step.node === node),
    [store, live?.steps, node],
  );
  const failed = passes.filter(({ status }) => status === 'failed');
  const state = passes.find(({ address }) => address === chosen) ?? failed[0] ?? passes.at(-1);
  const address = (state ?? last.steps.get(node))?.address;
  if (!last.id || address === undefined) {
    return (
      <EmptyState icon={FlaskConical} title={last.id ? 'Not in the last run' : 'No run yet'}>
        Test the workflow to see what this step gets and gives.
      </EmptyState>
    );
  }
  return (
    <div className="grid grid-cols-1 gap-3 p-4 [&_time]:basis-full">
      {passes.length > 1 && (
        <Select aria-label="Pass" value={address} onChange={({ target }) => setChosen(target.value)}>
          {[...new Set([...failed.slice(0, MOST_PASSES), ...passes.slice(-MOST_PASSES)])].map((pass) => (
            <option key={pass.address} value={pass.address}>
              {pass.address} · {pass.status}
            </option>
          ))}
        </Select>
      )}
      <StepDetail runId={last.id} address={address} state={state} streamed={live?.tokens.get(address)} />
    </div>
  );
}
