import { ChevronDown, CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { onFirstUse } from '@/components/on-first-use';
import { Badge } from '@/components/ui/badge';
import { IconButton } from '@/components/ui/button';
import { useSession, useStudio } from '../state/context';
import { blockingCount, type StudioState } from '../state/store';
import { useTestRun } from '../state/test-run';
import { Checks } from './checks';

const TestForm = onFirstUse(async () => (await import('./test-form')).TestForm, <div />);
const RunFacts = onFirstUse(async () => (await import('./test-result')).RunFacts);
const TestResult = onFirstUse(async () => (await import('./test-result')).TestResult);
const TestsPanel = onFirstUse(async () => (await import('../tests/panel')).TestsPanel);

const TOGGLE =
  '-mb-px flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted hover:text-ink aria-expanded:border-accent aria-expanded:text-ink';

function TestRunFacts() {
  const run = useTestRun().run;
  return run && <RunFacts run={run} />;
}

/** The strip under the canvas. The test panel stays mounted while it is folded, so its input is kept. */
export function Dock() {
  const { store } = useSession();
  const dock = useStudio((state) => state.dock);
  const blocking = useStudio(blockingCount);
  const warnings = useStudio(({ problems }) => problems.length) - blocking;
  const [wasOpened, setOpened] = useState(false);
  if (dock === 'test' && !wasOpened) setOpened(true);
  const toggle = (panel: StudioState['dock']) => ({
    className: TOGGLE,
    'aria-expanded': dock === panel,
    onClick: () => store.setState({ dock: dock === panel ? undefined : panel }),
  });
  return (
    <section aria-label="Checks and tests" className="@container shrink-0 border-t bg-surface">
      <div className={`flex flex-wrap items-center gap-x-4 px-4 ${dock ? 'border-b' : ''}`}>
        <button type="button" {...toggle('checks')}>
          Checks
          {blocking > 0 && <Badge tone="danger">{blocking} blocking</Badge>}
          {warnings > 0 && <Badge tone="warning">{warnings}</Badge>}
          {blocking + warnings === 0 && <CircleCheck role="img" aria-label="pass" className="size-3.5 text-success" />}
        </button>
        <button type="button" {...toggle('test')}>
          Test run
        </button>
        <button type="button" {...toggle('tests')}>
          Tests
        </button>
        <div className="flex flex-1 justify-end whitespace-nowrap py-1.5">
          <TestRunFacts />
        </div>
        {dock && (
          <IconButton
            size="sm"
            icon={ChevronDown}
            label="Fold the panel"
            onClick={() => store.setState({ dock: undefined })}
          />
        )}
      </div>
      {dock === 'checks' && (
        <div className="h-[min(11rem,25vh)] overflow-y-auto">
          <Checks />
        </div>
      )}
      {dock === 'tests' && (
        <div data-form className="flex h-[min(42rem,66vh)] flex-col">
          <TestsPanel />
        </div>
      )}
      <div
        hidden={dock !== 'test'}
        className="grid h-[min(18rem,34vh)] *:min-w-0 @max-lg:overflow-y-auto @lg:grid-cols-[2fr_3fr] @lg:divide-x @lg:*:overflow-y-auto"
      >
        {wasOpened && <TestForm />}
        {dock === 'test' && <TestResult />}
      </div>
    </section>
  );
}
