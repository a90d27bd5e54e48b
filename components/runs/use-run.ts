import { useCallback, useSyncExternalStore } from 'react';
import type { RunEvents, RunView, StepState } from '@/lib/services/runs/schema';
import { type ApiError, api, apiUrl } from '../api/client';

export interface Streamed {
  reply: string;
  reasoning: string;
  /** Pieces of an MP3, each in base64. */
  audio: string[];
}

export interface LiveRun {
  run: RunView | undefined;
  /** By address, in the order the server sent them. A step that did not change keeps its identity. */
  steps: ReadonlyMap<string, StepState>;
  /** What each model step has streamed while this page listened, by address. */
  tokens: ReadonlyMap<string, Streamed>;
  /** Why the run cannot be followed just now. */
  error: ApiError | undefined;
}

const NOTHING: LiveRun = { run: undefined, steps: new Map(), tokens: new Map(), error: undefined };
const BATCH_MS = 50;
const RECONNECT_MS = 3000;

function follow(runId: string) {
  const listeners = new Set<() => void>();
  const steps = new Map<string, StepState>();
  const tokens = new Map<string, Streamed>();
  let live = NOTHING;
  let published = NOTHING;
  let stepsChanged = false;
  let batch: ReturnType<typeof setTimeout> | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let source: EventSource | undefined;

  function change(part?: Partial<LiveRun>) {
    live = { ...live, ...part };
    batch ??= setTimeout(publish, BATCH_MS);
  }

  function publish() {
    clearTimeout(batch);
    live = { ...live, steps: stepsChanged ? new Map(steps) : live.steps, tokens: new Map(tokens) };
    published = live;
    batch = undefined;
    stepsChanged = false;
    for (const listener of listeners) listener();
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

    // Each connection is told again what the steps in flight have streamed.
    opened.onopen = () => {
      for (const address of tokens.keys()) if (steps.get(address)?.durationMs === null) tokens.delete(address);
    };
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
      const before = tokens.get(address) ?? { reply: '', reasoning: '', audio: [] };
      const grown = channel === 'audio' ? [...before.audio, text] : before[channel] + text;
      tokens.set(address, { ...before, [channel]: grown });
      change();
    });
    on('run', (run) => {
      change({ run, error: undefined });
      if (run.endedAt) close();
      if (run.endedAt || !published.run) publish();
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
    listeners,
    open,
    current: () => published,
    stop() {
      close();
      clearTimeout(batch);
    },
  };
}

/** One stream for each run, however many parts of the page show it: a browser allows six connections to a host. */
const followers = new Map<string, ReturnType<typeof follow>>();

function subscribe(runId: string, listener: () => void): () => void {
  const follower = followers.get(runId) ?? follow(runId);
  followers.set(runId, follower);
  follower.listeners.add(listener);
  return () => {
    follower.listeners.delete(listener);
    if (follower.listeners.size > 0) return;
    follower.stop();
    followers.delete(runId);
  };
}

/** Follows a run again after it was resumed, or after an error. */
export const reopenRun = (runId: string) => followers.get(runId)?.open();

/** Follows a run until it ends. */
export function useRun(runId: string | undefined): LiveRun {
  return useSyncExternalStore(
    useCallback((listener) => (runId ? subscribe(runId, listener) : () => {}), [runId]),
    () => followers.get(runId ?? '')?.current() ?? NOTHING,
    () => NOTHING,
  );
}
