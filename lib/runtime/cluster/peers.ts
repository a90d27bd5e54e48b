import type { Channel, Database } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import type { Executions } from '../executions';
import type { Token, Watcher } from '../watchers';
import { Outbox } from './outbox';

type Message =
  | { kind: 'changed' | 'signalled'; runId: string }
  | { kind: 'follow'; runId: string; viewer: string }
  | { kind: 'news'; topic: string }
  | { kind: 'unfollow'; viewer: string }
  | { kind: 'token'; viewer: string; token: Token };

const BATCH_SIZE = 1000;
/** A viewer whose process has not spoken for it this long is taken to be gone. */
const SILENCE_MS = 30_000;

/** What processes tell each other about runs. Any message may be lost, which `beat` makes up for. */
export class Peers {
  /** This process's watchers, by run id. */
  private readonly watchers = new Map<string, Set<Watcher>>();
  /** Those of them that take tokens, by the id under which the others know them. */
  private readonly viewers = new Map<string, { runId: string; watcher: Watcher }>();
  /** Other processes' viewers. Each has a watcher here, in case this process has its run or gets it. */
  private readonly guests = new Map<string, { heardAt: number; leave(): void }>();
  /** The runs being read, each with whether it has changed again since. */
  private readonly reading = new Map<string, boolean>();
  private readonly outbox: Outbox<Message>;

  private constructor(
    private readonly executions: Executions,
    private readonly channel: Channel,
  ) {
    const warn = (err: unknown) => executions.log.warn({ err }, 'other processes could not be told of changes');
    this.outbox = new Outbox((batch) => channel.send(JSON.stringify(batch)), BATCH_SIZE, warn);
    executions.news.spread = (topic) => this.outbox.add({ kind: 'news', topic });
  }

  static async join(executions: Executions, database: Database): Promise<Peers> {
    let peers: Peers | undefined;
    const channel = await database.openChannel((text) => {
      for (const message of JSON.parse(text)) peers?.hear(message);
    });
    peers = new Peers(executions, channel);
    return peers;
  }

  tell(kind: 'changed' | 'signalled', runId: string): void {
    this.outbox.add({ kind, runId });
  }

  relay(runId: string, watcher: Watcher): () => void {
    const watchers = this.watchers.get(runId) ?? new Set();
    this.watchers.set(runId, watchers.add(watcher));
    const viewer = watcher.token && newId('viewer');
    if (viewer) {
      this.viewers.set(viewer, { runId, watcher });
      this.outbox.add({ kind: 'follow', runId, viewer });
    }
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.watchers.delete(runId);
      if (viewer && this.viewers.delete(viewer)) this.outbox.add({ kind: 'unfollow', viewer });
    };
  }

  beat(): void {
    for (const [viewer, { runId }] of this.viewers) this.outbox.add({ kind: 'follow', runId, viewer });
    for (const [viewer, { heardAt }] of this.guests) if (Date.now() - heardAt > SILENCE_MS) this.dismiss(viewer);
    for (const runId of this.watchers.keys()) if (!this.executions.holds(runId)) void this.reread(runId);
  }

  async leave(): Promise<void> {
    await this.outbox.flushed();
    await this.channel.close();
  }

  private hear(message: Message): void {
    if (message.kind === 'token') this.viewers.get(message.viewer)?.watcher.token?.(message.token);
    else if (message.kind === 'follow') this.host(message.viewer, message.runId);
    else if (message.kind === 'unfollow') this.dismiss(message.viewer);
    else if (message.kind === 'news') this.executions.news.hear(message.topic);
    else if (message.kind === 'changed') void this.reread(message.runId);
    else if (this.executions.holds(message.runId)) void this.executions.tryToAdvance(message.runId);
  }

  private host(viewer: string, runId: string): void {
    const token = (piece: Token) => this.outbox.add({ kind: 'token', viewer, token: piece });
    const leave =
      this.guests.get(viewer)?.leave ?? this.executions.watchers.add(runId, { token, changed() {}, closed() {} });
    this.guests.set(viewer, { heardAt: Date.now(), leave });
  }

  private dismiss(viewer: string): void {
    this.guests.get(viewer)?.leave();
    this.guests.delete(viewer);
  }

  private async reread(runId: string): Promise<void> {
    if (!this.watchers.has(runId)) return;
    const isUnderWay = this.reading.has(runId);
    this.reading.set(runId, true);
    if (isUnderWay) return;
    while (this.reading.get(runId)) {
      this.reading.set(runId, false);
      // Whoever arrives during the read may already know more than it will show.
      const present = [...(this.watchers.get(runId) ?? [])];
      const run = await this.executions.view(runId).catch(() => undefined);
      for (const watcher of present) if (run && this.watchers.get(runId)?.has(watcher)) watcher.changed(run);
    }
    this.reading.delete(runId);
  }
}
