import type Sqlite from 'better-sqlite3';
import { Thread } from '../thread';
import { unavailable } from './errors';
import { committerOn, type Operations, type Receipt } from './sqlite-writer';
import type { Statement } from './types';

/** Below this, the trip to another thread would cost more than it frees. */
const SLOW_MS = 1;
/** The mean follows about this many commits, and one commit counts for at most `OUTLIER_MS`. */
const MEMORY = 64;
const OUTLIER_MS = 4 * SLOW_MS;
const YOUNG_GENERATION_MB = 6;

/**
 * Commits on the main thread while that is quick, and on a thread of its own while the disk or the load makes it
 * slow, so that the server goes on working during each sync. The caller sends one commit at a time.
 */
export class Commits {
  private readonly commitHere: Operations['commit'];
  private thread: Thread<Operations> | undefined;
  private isOpen = false;
  private meanMs = 0;

  constructor(private readonly connection: Sqlite.Database) {
    this.commitHere = committerOn(connection);
  }

  commit(statements: Statement[]): void | Promise<void> {
    const thread = this.meanMs > SLOW_MS ? this.readyThread() : undefined;
    return thread ? thread.call('commit', statements).then(this.take) : this.take(this.commitHere(statements));
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }

  private readonly take = ({ ms, failure }: Receipt): void => {
    this.meanMs += (Math.min(ms, OUTLIER_MS) - this.meanMs) / MEMORY;
    if (failure) throw Object.assign(new Error(), failure);
  };

  /** No commit waits for the thread to start. One that has ended is not started again. */
  private readyThread(): Thread<Operations> | undefined {
    if (!this.thread) {
      const script = new URL('./commit-worker.js', import.meta.url);
      this.thread = new Thread(script, YOUNG_GENERATION_MB, (cause) => unavailable('its thread ended', cause));
      this.thread.call('open', this.connection.name).then(
        () => {
          this.isOpen = true;
        },
        ({ cause }) => cause && process.emitWarning(`Commits stay on the main thread: ${cause}`),
      );
    }
    return this.isOpen && !this.thread.failure ? this.thread : undefined;
  }
}
