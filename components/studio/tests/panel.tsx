import { GitCompareArrows, History, Play } from 'lucide-react';
import { useState } from 'react';
import { formatCount } from '@/components/format';
import { Button } from '@/components/ui/button';
import { ErrorState, Skeleton } from '@/components/ui/states';
import { Segmented } from '@/components/ui/tabs';
import type { TrialView } from '@/lib/services/test-sets/schema';
import { Cases } from './cases';
import { Requirement } from './requirement';
import { ReplayDialog, TrialDialog } from './start-dialogs';
import { Trials, withTrial } from './trials';
import { useStart, useTests } from './use-tests';

/** The Studio's Tests tab. */
export function TestsPanel() {
  const { set, trials } = useTests();
  const [view, setView] = useState<'cases' | 'results'>('cases');
  const [dialog, setDialog] = useState<'trial' | 'replay'>();
  const [ids, setIds] = useState<string[]>([]);
  const all = trials.data?.items ?? [];
  const ticked = all.filter(({ id }) => ids.includes(id));
  const chosen = ticked.length > 0 ? ticked : all.slice(0, 1);
  const close = () => setDialog(undefined);
  function show(next: TrialView[]) {
    setIds(next.map(({ id }) => id));
    setView('results');
    close();
  }
  const start = useStart((trial) => show([trial]));

  const failed = [set, trials].find(({ error, data }) => error && !data);
  if (failed?.error) return <ErrorState error={failed.error} onRetry={failed.refetch} />;
  if (!set.data || !trials.data) {
    return (
      <div className="p-4">
        <Skeleton />
      </div>
    );
  }
  const { cases } = set.data;
  const views = [
    { value: 'cases', label: formatCount(cases, 'case') },
    { value: 'results', label: 'Results' },
  ] as const;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <div className="flex min-w-fit flex-1">
          <Segmented label="View" value={view} onChange={setView} options={views} />
        </div>
        <Button icon={History} onClick={() => setDialog('replay')}>
          Replay…
        </Button>
        <Button icon={GitCompareArrows} disabled={cases === 0} onClick={() => setDialog('trial')}>
          Compare…
        </Button>
        <Button
          variant="primary"
          icon={Play}
          disabled={cases === 0}
          busy={start.isPending}
          onClick={() => start.mutate({})}
        >
          Run the cases
        </Button>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="grid grid-cols-1 gap-3 p-4">
          {view === 'cases' ? <Cases count={cases} /> : <Trials trials={all} chosen={chosen} onChoose={show} />}
        </div>
      </div>
      <Requirement set={set.data} />
      {dialog === 'trial' && <TrialDialog onStarted={(trial) => show(withTrial(chosen, trial))} onClose={close} />}
      {dialog === 'replay' && <ReplayDialog onStarted={(trial) => show([trial])} onClose={close} />}
    </>
  );
}
