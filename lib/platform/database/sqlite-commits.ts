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
const LARGE_CHARACTERS = 1024 * 1024;

const isLarge = ({ params }: Statement) =>
  params.some((param) => typeof param === 'string' && param.length > LARGE_CHARACTERS);

/** A connection on a thread of its own, which starts when it is first wanted. One that has ended is not started again. */
class Aside {
  private thread: Thread<Operations> | undefined;
  private isOpen = false;

  constructor(private readonly path: string) {}

  /** No commit waits for the thread to start. */
  ifReady(): Thread<Operations> | undefined {
    if (!this.thread) {
      const script = new URL('./commit-worker.js', import.meta.url);
      this.thread = new Thread(script, YOUNG_GENERATION_MB, (cause) => unavailable('its thread ended', cause));
      this.thread.call('open', this.path).then(
        () => {
          this.isOpen = true;
        },
        ({ cause }) => cause && process.emitWarning(`SQLite's work stays on the main thread: ${cause}`),
      );
    }
    return this.isOpen && !this.thread.failure ? this.thread : undefined;
  }

  async close(): Promise<void> {
    await this.thread?.close();
  }
}

/**
 * Commits on the main thread while that is quick, and on a thread of its own while the disk or the load makes it
 * slow, so that the server goes on working during each sync. The caller sends one commit at a time.
 */
export class Commits {
  private readonly commitHere: Operations['commit'];
  private readonly committer: Aside;
  private readonly checkpointer: Aside;
  private meanMs = 0;
  private checkpointing: Promise<void> | undefined;

  constructor(connection: Sqlite.Database) {
    this.commitHere = committerOn(connection);
    this.committer = new Aside(connection.name);
    this.checkpointer = new Aside(connection.name);
  }

  commit(statements: Statement[]): void | Promise<void> {
    return statements.some(isLarge) ? this.commitLarge(statements) : this.send(statements, !this.checkpointing);
  }

  async close(): Promise<void> {
    await this.checkpointing;
    await Promise.all([this.committer.close(), this.checkpointer.close()]);
  }

  /** Copying a large commit from the log into the database takes as long as the commit, and others need not wait for that. */
  private async commitLarge(statements: Statement[]): Promise<void> {
    const thread = this.checkpointer.ifReady();
    const checkpoint = () => thread?.call('checkpoint').catch(() => {});
    // The log begins anew only if all of it has been copied. Otherwise a series of these would grow it without end.
    await checkpoint();
    await this.send(statements, !thread, true);
    this.checkpointing = checkpoint()?.then(() => {
      this.checkpointing = undefined;
    });
  }

  private send(statements: Statement[], mayCheckpoint: boolean, isSlow = this.meanMs > SLOW_MS): void | Promise<void> {
    const thread = isSlow ? this.committer.ifReady() : undefined;
    if (thread) return thread.call('commit', statements, mayCheckpoint).then(this.take);
    return this.take(this.commitHere(statements, mayCheckpoint));
  }

  private readonly take = ({ ms, failure }: Receipt): void => {
    this.meanMs += (Math.min(ms, OUTLIER_MS) - this.meanMs) / MEMORY;
    if (failure) throw Object.assign(new Error(), failure);
  };
}
