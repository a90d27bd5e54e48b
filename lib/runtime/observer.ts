import type { Entry } from '@/lib/engine/entries';
import type { Task } from '@/lib/engine/frame';
import type { History } from '@/lib/engine/history';
import type { Graph } from '@/lib/graph/graph';
import type { RunIdentity } from './journal';

/** Hears what one run does in this process. */
export interface RunObserver {
  performing?(task: Task): void;
  /** Before the entry takes effect on the history. */
  recorded(entry: Entry): void;
}

export type Observer = (run: { run: RunIdentity; history: History; graph: Graph }) => RunObserver | undefined;
