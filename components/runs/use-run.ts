import { useEffect, useRef, useState } from 'react';
import type { RunEvents, RunView, StepState } from '@/lib/services/runs/schema';
import { type ApiError, api, apiUrl } from '../api/client';

export type Streamed = Record<RunEvents['token']['channel'], string>;

export interface LiveRun {
  run: RunView | undefined;
  /** By address, in the order the server sent them. A step that did not change keeps its identity. */
  steps: ReadonlyMap<string, StepState>;
  /** The text that each model step has streamed while this page listened, by address. */
  tokens: ReadonlyMap<string, Streamed>;
  /** Why the run cannot be followed just now. */
  error: ApiError | undefined;
}

const NOTHING: LiveRun = { run: undefined, steps: new Map(), tokens: new Map(), error: undefined };
const BATCH_MS = 50;
const RECONNECT_MS = 3000;

function follow(runId: string, publish: (live: LiveRun) => void) {
  const steps = new Map<string, StepState>();
  const tokens = new Map<string, Streamed>();
  let live = NOTHING;
  let stepsChanged = false;
  let batch: ReturnType<typeof setTimeout> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let source: EventSource | undefined;

  function change(part?: Partial<LiveRun>) {
    live = { ...live, ...part };
    batch ??= setTimeout(() => {
      live = { ...live, steps: stepsChanged ? new Map(steps) : live.steps, tokens: new Map(tokens) };
      batch = undefined;
      stepsChanged = false;
      publish(live);
    }, BATCH_MS);
  }

  function close() {
    source?.close();
    source = undefined;
    clearTimeout(retry);
  }

  function open() {
    close();
    const opened = new EventSource(apiUrl(`/runs/${runId}/events`));
    source = opened;
    const on = <Name extends keyof RunEvents>(name: Name, take: (data: RunEvents[Name]) => void) =>
      opened.addEventListener(name, (event) => take(JSON.parse(event.data)));

    on('steps', (changed) => {
      for (const step of changed) {
        const before = steps.get(step.address);
        if (before && before.attempts !== step.attempts) tokens.delete(step.address);
        steps.set(step.address, step);
      }
      stepsChanged = true;
      change();
    });
    on('token', ({ address, channel, text }) => {
      const before = tokens.get(address) ?? { reply: '', reasoning: '', audio: '' };
      tokens.set(address, { ...before, [channel]: before[channel] + text });
      change();
    });
    on('run', (run) => {
      if (run.endedAt) close();
      change({ run, error: undefined });
    });
    // An EventSource never says what went wrong, so a plain request finds out.
    opened.onerror = async () => {
      const error = await api.get(`/runs/${runId}`).then(
        () => undefined,
        (refusal: ApiError) => refusal,
      );
      if (source !== opened) return;
      change({ error });
      const hopeless = error?.status === 401 || error?.status === 404;
      if (opened.readyState === EventSource.CLOSED && !hopeless) retry = setTimeout(open, RECONNECT_MS);
    };
  }

  open();
  return {
    open,
    stop() {
      close();
      clearTimeout(batch);
    },
  };
}

/** Follows a run until it ends. Call `reopen` after resuming it, or to try again after an error. */
export function useRun(runId: string | undefined): LiveRun & { reopen: () => void } {
  const [latest, setLatest] = useState<{ runId: string; live: LiveRun }>();
  const follower = useRef<ReturnType<typeof follow>>(undefined);
  useEffect(() => {
    follower.current = runId ? follow(runId, (live) => setLatest({ runId, live })) : undefined;
    return follower.current?.stop;
  }, [runId]);
  return { ...(latest && latest.runId === runId ? latest.live : NOTHING), reopen: () => follower.current?.open() };
}
