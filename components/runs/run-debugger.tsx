import clsx from 'clsx';
import { useSearchParams } from 'next/navigation';
import { useEffect, useMemo, useState } from 'react';
import type { RunView } from '@/lib/services/runs/schema';
import type { VersionView } from '@/lib/services/versions/schema';
import { useApi } from '../api/queries';
import { RunQuestions } from '../approvals/run-questions';
import { onFirstUse } from '../on-first-use';
import { setSearchParams } from '../search-params';
import { Badge } from '../ui/badge';
import { Notice, Skeleton } from '../ui/states';
import { Tab, TabList, TabPanel, Tabs } from '../ui/tabs';
import { useNow } from '../ui/time';
import { Console, useConsoleContents } from './console';
import { FailureNotice } from './failure-notice';
import { RunHeader } from './run-header';
import { SelectedStep } from './selected-step';
import { mostTelling } from './selection';
import { Timeline } from './timeline';
import type { LiveRun } from './use-run';
import { useRunInput } from './use-step';
import { ValueView } from './value-view';

const NO_CANVAS = (
  <p className="grid h-full place-items-center p-4 text-faint">
    The flow could not be drawn. Reload the page to see it.
  </p>
);

const RunCanvas = onFirstUse(async () => (await import('./run-canvas')).RunCanvas, null, NO_CANVAS);

/** A held arrow key would pass the rate at which browsers let the address change. */
const LINK_DELAY_MS = 300;

/** The step that the reader chose, which the address keeps so that a link opens at it. */
function useChosenStep() {
  const [chosen, setChosen] = useState(useSearchParams().get('step') ?? undefined);
  useEffect(() => {
    const timer = setTimeout(() => setSearchParams({ step: chosen }), LINK_DELAY_MS);
    return () => clearTimeout(timer);
  }, [chosen]);
  return [chosen, setChosen] as const;
}

export function RunDebugger({ run, error, ...live }: LiveRun & { run: RunView }) {
  const { steps } = live;
  const version = useApi<VersionView>(`/versions/${run.versionId}`, { staleTime: Number.POSITIVE_INFINITY });
  const file = version.data?.file;
  // A built-in workflow's nodes are in no catalogue.
  const hasCanvas = run.trigger !== 'ingestion';
  const nodes = useMemo(() => new Map(file?.nodes.map((node) => [node.id, node])), [file]);
  const beginning = useRunInput(run.id, steps);
  const printed = useConsoleContents(live).count;
  const failure = run.status === 'failed' && run.error;
  const now = useNow(!run.endedAt && 1000);
  const span = { from: Date.parse(run.createdAt), to: run.endedAt ? Date.parse(run.endedAt) : now };

  const [chosen, setChosen] = useChosenStep();
  const [chosenTab, setTab] = useState(chosen && 'step');
  const suggested = useMemo(() => mostTelling(steps.values(), run.status === 'failed'), [steps, run.status]);
  const tab = chosenTab ?? (run.status === 'succeeded' ? 'run' : 'step');
  const selected = chosen ?? (tab === 'step' ? suggested : undefined);
  function select(address: string) {
    setChosen(address);
    setTab('step');
  }

  return (
    <div className="flex flex-col lg:h-full lg:min-h-0">
      <RunHeader run={run} version={version.data} basedOn={beginning?.basedOn} input={beginning?.input} />
      <div className="grid min-h-0 flex-1 grid-cols-1 lg:grid-cols-[minmax(0,1fr)_clamp(22rem,36%,40rem)] lg:grid-rows-2">
        {/* On a narrow screen the canvas pushes the details, which say the same, below the fold. */}
        {failure && hasCanvas && (
          <div className="border-b p-4 lg:hidden">
            <FailureNotice failure={failure} />
          </div>
        )}
        <div hidden={!hasCanvas} className="relative border-b bg-canvas max-lg:h-56">
          {file && hasCanvas ? (
            <RunCanvas file={file} steps={steps} selected={selected} onSelect={select} />
          ) : (
            version.error && NO_CANVAS
          )}
        </div>
        <Tabs
          defaultValue="timeline"
          className={clsx(
            'flex min-h-0 flex-col max-lg:h-80 max-lg:border-b',
            hasCanvas ? 'lg:row-start-2' : 'lg:row-span-2',
          )}
        >
          <TabList aria-label="Course of the run" className="px-4">
            <Tab value="timeline">Timeline</Tab>
            <Tab value="console">Console {printed > 0 && <Badge>{printed}</Badge>}</Tab>
          </TabList>
          {/* Both stay mounted, so that the timeline keeps its folds and speech plays on. */}
          <TabPanel value="timeline" forceMount tabIndex={-1} className="min-h-0 flex-1 data-[state=inactive]:hidden">
            <Timeline steps={steps} nodes={nodes} span={span} selected={selected} onSelect={select} />
          </TabPanel>
          <TabPanel
            value="console"
            forceMount
            className="min-h-0 flex-1 overflow-y-auto -outline-offset-2 data-[state=inactive]:hidden"
          >
            <Console runId={run.id} {...live} onSelect={select} />
            {printed === 0 && (
              <p className="text-balance p-8 text-center text-faint">
                What Code prints appears here, with the pictures of Show Image and the sound of Play Audio.
              </p>
            )}
          </TabPanel>
        </Tabs>
        <div className="contents min-h-0 lg:row-span-2 lg:block lg:overflow-y-auto lg:border-l lg:bg-sunken">
          <div className="grid grid-cols-1 gap-3 border-b p-4 empty:hidden max-lg:order-first">
            {error && <Notice tone="warning">Live updates have stopped for now. {error.message}</Notice>}
            {!run.endedAt && <RunQuestions runId={run.id} />}
          </div>
          <Tabs value={tab} onValueChange={setTab} className="bg-sunken">
            <TabList aria-label="Details" className="sticky top-0 z-1 bg-surface px-4">
              <Tab value="run">Run</Tab>
              <Tab value="step">Step</Tab>
            </TabList>
            <TabPanel value="run" className="grid grid-cols-1 gap-3 p-4 -outline-offset-2">
              {failure && <FailureNotice failure={failure} />}
              {beginning ? (
                <ValueView label="Run input" value={beginning.input} />
              ) : (
                steps.size > 0 && <Skeleton rows={2} />
              )}
              {run.status === 'succeeded' && <ValueView label="Run output" value={run.output} />}
            </TabPanel>
            <TabPanel value="step" className="grid grid-cols-1 gap-3 p-4 -outline-offset-2">
              {failure && !steps.get(suggested ?? '')?.error && <FailureNotice failure={failure} />}
              {selected ? (
                <SelectedStep run={run} address={selected} {...live} />
              ) : (
                <p className="text-muted">No step has started.</p>
              )}
            </TabPanel>
          </Tabs>
        </div>
      </div>
    </div>
  );
}
