import type { Executions } from './executions';
import type { Watcher } from './watchers';

/** A run that has given up its lease. */
export interface Departure {
  id: string;
  workspaceId: string;
  /** The size of its journal. */
  bytes: number;
  /** It began in this process, and has not been claimed since. */
  isNew: boolean;
  ended: boolean;
  /** When it next needs a process, if not only after a signal. */
  wakeAt: number | null;
}

/** Gets runs to a process in time. What a run then does is the same under every driver. */
export interface Driver {
  /** Whether a run begins in the process that stored it although its caller does not wait. */
  readonly beginsEveryRun: boolean;
  start(executions: Executions): Promise<void>;
  /** Called once no run is left in this process. */
  stop(): Promise<void>;
  /** About how many of a workspace's runs stand in line. */
  queued(workspaceId: string): number;
  left(departure: Departure): void;
  /** Has a run act on the signals stored for it, wherever it is. */
  signalled(runId: string): Promise<void>;
  /** Passes on what other processes do with a run. Gives the way to stop. */
  relay?(runId: string, watcher: Watcher): () => void;
}
