import { MillraceError } from '@/lib/errors';
import { ConflictError, type Sql, type Statement } from '@/lib/platform/database';
import { withSumsMerged } from '@/lib/services/usage/sums';

/** Something with statements for the next commit. They are asked for as late as possible, and are kept or lost together. */
export interface Committer {
  /** One that says no is left out, and enlists again when it is. */
  isReady?(): boolean;
  /** Its statements take long to write. */
  readonly isBulky?: boolean;
  statements(): Statement[];
  committed(): void;
  failed(error: unknown): void;
}

interface Part {
  committer: Committer;
  statements: Statement[];
}

/** The groups to try in place of one that failed, or none if the error is that of every part. */
function split(parts: Part[], error: unknown): Part[][] | undefined {
  if (parts.length === 1 || (error instanceof MillraceError && error.transient)) return undefined;
  const refused = new Set(error instanceof ConflictError ? error.refused : []);
  if (refused.size === 0) return [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
  const isRefused = ({ statements }: Part) => statements.some((statement) => refused.has(statement));
  // The refused are tried again, since what stood in their way may have been a part that is not stored yet.
  return parts.every(isRefused) ? undefined : [parts.filter((part) => !isRefused(part)), parts.filter(isRefused)];
}

/** Lets all that happens in one turn of the event loop share one sync to disk. */
export class GroupCommit {
  private enlisted = new Set<Committer>();
  private untold: Part[] = [];
  private busy = false;
  private wasBulky = false;

  constructor(private readonly sql: Sql) {}

  enlist(committer: Committer): void {
    this.enlisted.add(committer);
    this.schedule();
  }

  write(...statements: Statement[]): Promise<void> {
    return new Promise((committed, failed) => this.enlist({ statements: () => statements, committed, failed }));
  }

  // From setImmediate, so that no chain of promises is half way when statements are collected.
  private schedule(): void {
    if (this.busy || this.enlisted.size === 0) return;
    this.busy = true;
    setImmediate(this.flush);
  }

  /** A bulky committer goes alone, and all small ones go between two such, so that they never wait for more than one. */
  private nextGroup(): Committer[] {
    const small: Committer[] = [];
    const bulky: Committer[] = [];
    for (const committer of this.enlisted) {
      if (committer.isReady?.() !== false) (committer.isBulky ? bulky : small).push(committer);
    }
    this.wasBulky = bulky.length > 0 && (small.length === 0 || !this.wasBulky);
    this.enlisted = new Set(this.wasBulky ? bulky.slice(1).concat(small) : bulky);
    return this.wasBulky ? bulky.slice(0, 1) : small;
  }

  private readonly flush = async (): Promise<void> => {
    const parts: Part[] = [];
    for (const committer of this.nextGroup()) {
      try {
        parts.push({ committer, statements: committer.statements() });
      } catch (error) {
        committer.failed(error);
      }
    }
    await this.commit(parts);
    this.busy = false;
    if (!this.hasQuickSuccessor()) this.tell();
    this.schedule();
  };

  /** If so, it is sent before the last group hears of its commit, so that the disk works while those answer. */
  private hasQuickSuccessor(): boolean {
    for (const { isBulky } of this.enlisted) if (isBulky) return false;
    return this.enlisted.size > 0;
  }

  private tell(): void {
    for (const { committer } of this.untold.splice(0)) committer.committed();
  }

  /** One part's fault, such as a lost lease, must not fail the rest: the group is split until the fault stands alone. */
  private async commit(parts: Part[]): Promise<void> {
    const statements: Statement[] = [];
    for (const part of parts) for (const statement of part.statements) statements.push(statement);
    const storing = this.store(statements);
    this.tell();
    try {
      await storing;
    } catch (error) {
      const groups = split(parts, error);
      if (groups) for (const group of groups) await this.commit(group);
      else for (const { committer } of parts) committer.failed(error);
      return;
    }
    this.untold = parts;
  }

  private async store(statements: Statement[]): Promise<void> {
    if (statements.length > 0) await this.sql.transact(withSumsMerged(statements));
  }
}
