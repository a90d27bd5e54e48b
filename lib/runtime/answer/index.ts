import type { History } from '@/lib/engine/history';
import { asText, fieldOf, isObject } from '@/lib/json';
import type { WorkspaceServices } from '@/lib/services';
import { hasEnded, type RunView } from '@/lib/services/runs/schema';
import type { Runtime } from '..';
import { Audience, type Listener } from './audience';

type Runs = Pick<WorkspaceServices, 'runs'>;

type Succeeded = Pick<RunView, 'id' | 'output'>;

const mainIn = ({ main }: History, output: unknown) => (main === undefined ? output : fieldOf(output, main));

/** The main value of a succeeded run's result. */
export async function mainOf({ runs }: Runs, { id, output }: Succeeded): Promise<unknown> {
  return isObject(output) ? mainIn((await runs.history(id)).history, output) : output;
}

/** With no `text`, only the whole answer is wanted, and the run's models need not stream. */
interface Following extends Partial<Listener> {
  /** Hears of the run as it stands, and after each commit: that it waits for a person, say. */
  changed?(run: RunView): void;
  /** Ends the following, and never the run. */
  signal?: AbortSignal;
}

export interface Followed {
  /** It has not ended if the following was aborted, or the server is stopping. */
  run: RunView;
  /** Of a run that succeeded. */
  answer?: string;
  /** Of a run that succeeded: how many of its tokens the models read. */
  inputTokens?: number;
  /** A listener with no `retract` was shown part of a reply that then failed, and the answer is another. */
  garbled?: boolean;
}

/**
 * Gives an outsider a run's answer as it streams, and nothing else of the run. By the time this resolves for a run that
 * succeeded, the pieces since the last `retract` add up to its answer; for one that failed, all is retracted.
 * It may be called at any time, in any process. Start the run with `stream: true`, so that its first model call streams.
 */
export async function followAnswer(
  runtime: Runtime,
  workspace: Runs,
  runId: string,
  following: Following,
): Promise<Followed> {
  const { signal, text } = following;
  const audience = text && new Audience(following as Listener);
  let latest: RunView | undefined;
  // Reading the journal back would cost about as much as a short run does.
  let held = runtime.historyHeld(runId);
  let stop = () => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });
  const changed = (run: RunView) => {
    latest = run;
    held = runtime.historyHeld(runId) ?? held;
    following.changed?.(run);
    if (hasEnded(run.status)) stop();
  };

  // Reading the run proves that it is this workspace's, so nothing is passed on before that.
  let early: (() => void)[] | undefined = [];
  const inTurn = (act: () => void) => (early ? early.push(act) : act());
  const unwatch = runtime.watch(runId, {
    changed: (run) => inTurn(() => changed(run)),
    token: audience && (({ answer }) => answer && inTurn(() => audience.hear(answer))),
    closed: stop,
  });
  signal?.addEventListener('abort', stop);
  let run: RunView;
  try {
    run = await workspace.runs.get(runId);
    if (!hasEnded(run.status)) for (const act of early) act();
    early = undefined;
    if (!latest) changed(run);
    if (!signal?.aborted) await stopped;
    run = latest ?? run;
  } finally {
    unwatch();
    signal?.removeEventListener('abort', stop);
  }

  if (run.status !== 'succeeded') {
    if (hasEnded(run.status)) audience?.withdraw();
    return { run };
  }
  // It is out of date if another process took the run over.
  const isCurrent = held?.run.endedAt === Date.parse(run.endedAt ?? '');
  const history = held && isCurrent ? held : (await workspace.runs.history(runId)).history;
  const answer = asText(mainIn(history, run.output) ?? '');
  return { run, answer, inputTokens: history.spending.inputTokens, garbled: audience?.finish(answer) === false };
}
