import { ArrowUpRight, Workflow } from 'lucide-react';
import { memo, useEffect, useEffectEvent } from 'react';
import { textOf } from '@/lib/engine/result-text';
import { fieldOf } from '@/lib/json';
import type { RunView, StepState } from '@/lib/services/runs/schema';
import { isFileReference } from '../api/files';
import { RunQuestions } from '../approvals/run-questions';
import { Citations } from '../knowledge/citations';
import { Console, useConsoleContents } from '../runs/console';
import { FactList } from '../runs/fact-list';
import { durationOf } from '../runs/facts';
import { FailureNotice } from '../runs/failure-notice';
import { type LiveRun, useRun } from '../runs/use-run';
import { useRunInput, useStep } from '../runs/use-step';
import { FileLink } from '../runs/value-parts';
import { ValueView } from '../runs/value-view';
import { IconButton } from '../ui/button';
import { CopyButton } from '../ui/copy';
import { Link } from '../ui/link';
import { Notice, Skeleton } from '../ui/states';
import { Reply, Typing, UserMessage } from './message';
import { TurnChips } from './turn-chips';

/** What the latest step to speak has streamed. */
const streamedReply = ({ tokens }: LiveRun) => [...tokens.values()].findLast(({ reply }) => reply)?.reply;

function Outcome({ run, live, hasConsole }: { run: RunView; live: LiveRun; hasConsole: boolean }) {
  if (run.status === 'succeeded') {
    const text = textOf(run.output);
    if (text) return <Reply text={text} />;
    if (text === '') return <p className="text-faint">The reply is empty.</p>;
    const isShown = hasConsole && isFileReference(fieldOf(run.output, 'file'));
    return isShown ? null : <ValueView label="Output" value={run.output} />;
  }
  const partial = streamedReply(live);
  const waits = run.status === 'waiting' || [...live.steps.values()].some(({ status }) => status === 'waiting');
  return (
    <>
      {partial && <Reply text={partial} />}
      {run.status === 'failed' && run.error && <FailureNotice failure={run.error} />}
      {run.status === 'cancelled' && <p className="text-faint">Stopped.</p>}
      {!run.endedAt && (waits ? <RunQuestions runId={run.id} /> : !partial && <Typing />)}
    </>
  );
}

/** A flow may pass an agent's reply on without its citations, so they are read from its step. */
function AgentCitations({ runId, state }: { runId: string; state: StepState }) {
  return <Citations output={useStep(runId, state.address, state).data?.step?.output} />;
}

export function Question({ input }: { input: unknown }) {
  const attachment = fieldOf(input, 'attachment');
  return (
    <UserMessage text={String(fieldOf(input, 'message') ?? '')}>
      {isFileReference(attachment) && <FileLink file={attachment} />}
    </UserMessage>
  );
}

interface TurnProps {
  runId: string;
  /** The run's input, if this page sent it. */
  sent: unknown;
  onChange: (run: RunView) => void;
  onShow?: (runId: string) => void;
}

/** One message and all that its run did about it. */
export const Turn = memo(function Turn({ runId, sent, onChange, onShow }: TurnProps) {
  const live = useRun(runId);
  const { run, error } = live;
  const input = useRunInput(runId, live.steps)?.input ?? sent;
  const hasConsole = useConsoleContents(live).count > 0;
  const report = useEffectEvent(onChange);
  useEffect(() => {
    if (run) report(run);
  }, [run]);

  if (error?.status === 404) return <p className="text-faint">This turn’s run is no longer kept.</p>;
  const text = textOf(run?.output);
  const agent = [...live.steps.values()].findLast(({ rounds, address }) => rounds && !address.includes('/'));
  return (
    <div className="grid grid-cols-1 gap-3">
      {input !== undefined && <Question input={input} />}
      <article
        aria-label="Reply"
        aria-busy={!run?.endedAt && run?.status !== 'waiting'}
        className="grid grid-cols-1 gap-2"
      >
        <TurnChips runId={runId} {...live} />
        {hasConsole && (
          <div className="rounded-lg border">
            <Console runId={runId} {...live} />
          </div>
        )}
        {error && <Notice tone="warning">Live updates have stopped for now. {error.message}</Notice>}
        {run && <Outcome run={run} live={live} hasConsole={hasConsole} />}
        {agent && run?.status === 'succeeded' && <AgentCitations runId={runId} state={agent} />}
        {!run && !error && (sent ? <Typing /> : <Skeleton rows={2} />)}
        {run && (
          <footer className="-mt-1 flex items-center gap-0.5 text-faint text-xs tabular-nums">
            <span className="flex-1">
              <FactList durationMs={durationOf(run)} usage={run.usage} />
            </span>
            {text && <CopyButton text={text} label="Copy the reply" />}
            {onShow && (
              <IconButton
                size="sm"
                icon={Workflow}
                label="Show this turn on the canvas"
                onClick={() => onShow(runId)}
              />
            )}
            <Link
              href={`/runs/${runId}`}
              aria-label="Open this turn’s run"
              title="Open this turn’s run"
              className="grid size-6 place-items-center rounded-md text-muted hover:bg-hover"
            >
              <ArrowUpRight aria-hidden className="size-3.5" />
            </Link>
          </footer>
        )}
      </article>
    </div>
  );
});
