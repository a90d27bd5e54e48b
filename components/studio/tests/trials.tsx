import { ListChecks } from 'lucide-react';
import { useState } from 'react';
import { formatCost, formatDuration } from '@/components/format';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import type { TrialView } from '@/lib/services/test-sets/schema';
import { Results } from './results';
import { TrialState, titleOf } from './trial-state';

const MOST_BESIDE = 4;
const SHOWN_AT_FIRST = 4;

/** The choice with one more trial. Replays have other rows than cases have, so they stand only beside each other. */
export const withTrial = (chosen: TrialView[], added: TrialView) =>
  [added, ...chosen.filter(({ kind }) => kind === added.kind)].slice(0, MOST_BESIDE);

interface TrialsProps {
  trials: TrialView[];
  chosen: TrialView[];
  onChoose(trials: TrialView[]): void;
}

/** The figures of each trial, and below them the chosen ones side by side. */
export function Trials({ trials, chosen, onChoose }: TrialsProps) {
  const [showsAll, setShowsAll] = useState(false);
  const [first, ...others] = chosen;
  if (!first) {
    return (
      <EmptyState icon={ListChecks} title="Nothing has been run yet">
        Run the cases, or replay real runs. Nothing is written, and nobody is asked.
      </EmptyState>
    );
  }
  const shown = trials.filter((trial, place) => showsAll || place < SHOWN_AT_FIRST || chosen.includes(trial));
  return (
    <>
      <div className="card overflow-x-auto">
        <table aria-label="Trials" className="w-full whitespace-nowrap text-left tabular-nums">
          <thead className="bg-sunken text-faint text-xs">
            <tr className="*:h-8 *:px-3 *:font-medium">
              {['Tick to compare', 'Result', 'Cost', 'Mean time'].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((trial) => (
              <tr key={trial.id} className="border-t *:h-10 *:px-3">
                <td>
                  <label className="flex items-center gap-2">
                    <input
                      type="checkbox"
                      className="size-4 shrink-0 accent-accent"
                      checked={chosen.includes(trial)}
                      onChange={({ target }) =>
                        onChoose(target.checked ? withTrial(chosen, trial) : chosen.filter((other) => other !== trial))
                      }
                    />
                    <span className="max-w-44 truncate font-medium">{titleOf(trial)}</span>
                    <span className="text-faint text-xs">
                      <Time value={trial.createdAt} />
                    </span>
                  </label>
                </td>
                <td>
                  <TrialState trial={trial} />
                </td>
                <td className="text-muted">{formatCost(trial.costUsd)}</td>
                <td className="text-muted">{trial.meanMs !== null && formatDuration(trial.meanMs)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown.length < trials.length && (
        <Button size="sm" variant="ghost" className="justify-self-center" onClick={() => setShowsAll(true)}>
          Show older
        </Button>
      )}
      <Results key={first.kind} trials={[first, ...others]} />
    </>
  );
}
