import { ListRestart, RotateCw } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { RunView, StepState } from '@/lib/services/runs/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Switch } from '../ui/input';
import { Notice } from '../ui/states';
import { failedPasses } from './facts';
import { stepAddressOf } from './selection';

export type Rerun = { from: string } | { failedItemsOf: string };

export const postRerun = (runId: string, rerun: Rerun, draft: boolean) =>
  api.post<RunView>(`/runs/${runId}/reruns`, { ...rerun, draft });

interface RerunButtonsProps {
  /** Of a step, or of one pass of a loop. */
  address: string;
  steps: ReadonlyMap<string, StepState>;
  disabled?: boolean;
  onChoose: (rerun: Rerun) => void;
}

export function RerunButtons({ address, steps, disabled, onChoose }: RerunButtonsProps) {
  const step = stepAddressOf(address);
  const failed = useMemo(() => failedPasses(steps.values(), step), [steps, step]);
  return (
    <>
      {step === address && (
        <Button size="sm" icon={RotateCw} disabled={disabled} onClick={() => onChoose({ from: step })}>
          Re-run from here
        </Button>
      )}
      {failed > 0 && (
        <Button size="sm" icon={ListRestart} disabled={disabled} onClick={() => onChoose({ failedItemsOf: step })}>
          Retry {formatCount(failed, 'failed item')}
        </Button>
      )}
    </>
  );
}

interface RerunDialogProps {
  run: RunView;
  rerun: Rerun;
  onStarted: (run: RunView) => void;
  onClose: () => void;
}

export function RerunDialog({ run, rerun, onStarted, onClose }: RerunDialogProps) {
  // Whoever comes back to a test has usually changed the draft to mend it.
  const [draft, setDraft] = useState(run.trigger === 'test');
  const start = useAction(() => postRerun(run.id, rerun, draft), {
    inlineError: true,
    refresh: ['/runs'],
    onSuccess: onStarted,
  });
  const [title, subject, action] =
    'from' in rerun
      ? [`Re-run from “${rerun.from}”`, 'This step and those after it', 'Re-run']
      : [`Retry the failed items of “${rerun.failedItemsOf}”`, 'Those items, and the steps after the loop,', 'Retry'];
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={title}
      description={`${subject} run again in a new run, with real requests and model calls. All else is reused, at no cost.`}
    >
      <div className="grid grid-cols-1 gap-3">
        <Field
          inline
          label="Use the current draft"
          help={
            draft
              ? 'A test run. Steps that you have changed since run again too.'
              : 'The workflow exactly as this run had it.'
          }
        >
          <Switch checked={draft} onCheckedChange={setDraft} />
        </Field>
        {start.error && <Notice>{start.error.message}</Notice>}
      </div>
      <DialogActions>
        <Button onClick={onClose}>Go back</Button>
        <Button variant="primary" busy={start.isPending || start.isSuccess} onClick={() => start.mutate()}>
          {action}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
