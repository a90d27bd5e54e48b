import { EventEmitter, once } from 'node:events';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Outbound } from '@/lib/platform/outbound';
import type { Attempt } from './attempt';
import type { Session } from './session';
import type { Target } from './target';

const IDLE_MS = 60_000;

interface Entry {
  workspaceId: string;
  /** All that sets the server apart, its bearer and its environment included. */
  identity: string;
  isProcess: boolean;
  session: Session;
  users: number;
  idle?: NodeJS.Timeout;
  closing?: Promise<void>;
}

/** The open sessions: one for each workspace and server, within the limits. */
export class Sessions {
  /** Least recently used first. An entry counts against the limits until it has finished closing. */
  private readonly entries = new Set<Entry>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private loading: Promise<typeof import('./session')> | undefined;
  private closed = false;

  constructor(private readonly outboundOf: (workspaceId: string) => Outbound) {}

  async use<Value>(
    workspaceId: string,
    target: Target,
    attempt: Attempt,
    work: (session: Session) => Promise<Value>,
  ): Promise<Value> {
    const entry = await this.acquire(workspaceId, target, attempt);
    try {
      return await work(entry.session);
    } finally {
      this.release(entry);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.entries].map((entry) => this.retire(entry)));
  }

  private async acquire(workspaceId: string, target: Target, attempt: Attempt): Promise<Entry> {
    this.loading ??= import('./session');
    const { Session } = await attempt.wait(this.loading);
    const [identity, isProcess] = [JSON.stringify(target), 'command' in target];
    while (!this.closed) {
      const own = [...this.entries].filter((entry) => entry.workspaceId === workspaceId);
      const open = own.find((entry) => entry.identity === identity && !entry.closing && !entry.session.spent);
      if (open) return this.hold(open);
      const crowd = this.crowdAround(own, isProcess);
      if (!crowd) {
        const session = new Session(target, this.outboundOf(workspaceId));
        return this.hold({ workspaceId, identity, isProcess, session, users: 0 });
      }
      await this.makeRoom(crowd, attempt);
    }
    throw new MillraceError('CONNECTION_FAILED', 'Millrace is stopping.', { transient: true });
  }

  /** The entries that fill a limit which one more would pass. */
  private crowdAround(own: Entry[], isProcess: boolean): Entry[] | undefined {
    if (own.length >= LIMITS.mcpSessionsPerWorkspace) return own;
    const processes = isProcess ? [...this.entries].filter((entry) => entry.isProcess) : [];
    return processes.length >= LIMITS.mcpProcesses ? processes : undefined;
  }

  private async makeRoom(crowd: Entry[], { signal, options }: Attempt): Promise<void> {
    const unused = crowd.find(({ users, closing }) => users === 0 && !closing);
    if (unused) this.retire(unused);
    await once(this.changes, 'change', { signal }).catch(() => {
      options.signal.throwIfAborted();
      const limits = `${LIMITS.mcpSessionsPerWorkspace} in a workspace, and ${LIMITS.mcpProcesses} processes in all`;
      const message = `Too many other MCP servers were in use to open this one in time. The limits are ${limits}.`;
      throw new MillraceError('MCP_BUSY', message, { transient: true });
    });
  }

  private hold(entry: Entry): Entry {
    clearTimeout(entry.idle);
    entry.users++;
    this.entries.delete(entry);
    this.entries.add(entry);
    return entry;
  }

  private release(entry: Entry): void {
    if (--entry.users > 0 || entry.closing) return;
    if (entry.session.spent) this.retire(entry);
    else entry.idle = setTimeout(() => this.retire(entry), IDLE_MS).unref();
    this.changes.emit('change');
  }

  private retire(entry: Entry): Promise<void> {
    clearTimeout(entry.idle);
    entry.closing ??= entry.session.close().finally(() => {
      this.entries.delete(entry);
      this.changes.emit('change');
    });
    return entry.closing;
  }
}
