import { History, Play } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import type { TrialView } from '@/lib/services/test-sets/schema';
import { Results } from './results';
import { ReplayDialog } from './start-dialogs';
import { TrialState, titleOf } from './trial-state';
import { useStart, type useTests } from './use-tests';

function Standing({ trial, label }: { trial: TrialView; label: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <TrialState trial={trial} />
      <Button size="sm" variant="ghost" aria-label={label} onClick={() => setOpen(true)}>
        Details
      </Button>
      <Dialog wide open={isOpen} onOpenChange={setOpen} title={`Results: ${titleOf(trial)}`}>
        <Results trials={[trial]} />
      </Dialog>
    </>
  );
}

/** For the publish dialog: how the draft stands with its cases, and the ways to find out more. */
export function BeforePublishing({ tests: { set, trials } }: { tests: ReturnType<typeof useTests> }) {
  const [started, setStarted] = useState<Partial<Record<TrialView['kind'], string>>>({});
  const [asksReplay, setAsksReplay] = useState(false);
  function follow({ kind, id }: TrialView) {
    setStarted((earlier) => ({ ...earlier, [kind]: id }));
    setAsksReplay(false);
  }
  const start = useStart(follow);
  if (!set.data) return null;
  const { cases, obstacle, requiredPassRate } = set.data;
  const startedOf = (kind: TrialView['kind']) => trials.data?.items.find(({ id }) => id === started[kind]);
  const [trial, replay] = [startedOf('cases') ?? set.data.trial, startedOf('replay')];
  const advice = requiredPassRate === null ? null : `The draft has the ${requiredPassRate}% that publishing needs.`;
  return (
    <section aria-label="Tests" className="flex flex-wrap items-center gap-x-6 gap-y-2 border-t px-3 py-2">
      {cases > 0 && (
        <div className="flex flex-wrap items-center gap-2">
          <Button
            size="sm"
            icon={Play}
            busy={start.isPending}
            disabled={trial?.status === 'running'}
            onClick={() => start.mutate({})}
          >
            Run the cases
          </Button>
          {trial && <Standing trial={trial} label="Details of the cases" />}
        </div>
      )}
      <div className="flex flex-wrap items-center gap-2">
        <Button size="sm" icon={History} disabled={replay?.status === 'running'} onClick={() => setAsksReplay(true)}>
          Replay real runs…
        </Button>
        {replay && <Standing trial={replay} label="Details of the replay" />}
      </div>
      <p role="status" className={`flex-1 basis-72 md:text-right ${obstacle ? 'text-warning' : 'text-muted'}`}>
        {obstacle ?? advice}
      </p>
      {asksReplay && <ReplayDialog onStarted={follow} onClose={() => setAsksReplay(false)} />}
    </section>
  );
}
