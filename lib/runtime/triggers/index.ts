import { hasCode } from '@/lib/errors';
import type { ConfigOf, NodeDefinition } from '@/lib/graph/node';
import { inboundMail } from '@/lib/nodes/trigger/inbound-mail/definition';
import { schedule } from '@/lib/nodes/trigger/schedule/definition';
import type { Platform } from '@/lib/platform';
import { ConflictError } from '@/lib/platform/database';
import { Sweeper } from '@/lib/platform/sweeper';
import type { Services } from '@/lib/services';
import type { OpenChannel } from '@/lib/services/channels';
import { type DueChannel, dueChannels, type Turn, takeTurn } from '@/lib/services/channels/turns';
import type { Admission } from './admission';
import type { Context } from './context';
import { passOnFailures } from './failures';
import { readMailbox } from './mail';
import { tick } from './schedule';

type Look<Definition extends NodeDefinition, Cursor> = (
  context: Context,
  channel: OpenChannel<ConfigOf<Definition>>,
  turn: Turn<Cursor>,
) => Promise<void>;

/** After a crash, this long passes before another process takes over. */
const TURN_MS = { schedule: 10_000, mail: 90_000 };
const SOON_MS = 1000;
const GATHER_MS = 20;
/** A mail server may be slow, and one workspace's must not take all the places. */
const MAILBOXES = { inAll: 32, perWorkspace: 4 };

/** Fires the triggers that nobody sends anything to. The rows say what is due, so any number of processes may do so. */
export class Triggers {
  private readonly stopping = new AbortController();
  private readonly context: Context;
  private readonly sweeper: Sweeper;
  private readonly reading = new Map<DueChannel, Promise<void>>();
  private soon: NodeJS.Timeout | undefined;

  constructor(platform: Platform, services: Services, admission: Admission) {
    this.context = { platform, services, admission, signal: this.stopping.signal };
    this.sweeper = new Sweeper(
      async (warn) => {
        const sweeps = [this.tickSchedules(warn), this.readMailboxes(warn), passOnFailures(this.context)];
        return (await Promise.all(sweeps.map((sweep) => sweep.catch(warn)))).includes(true);
      },
      (err) => platform.log.warn({ err }, 'a trigger could not be looked at'),
    );
  }

  /** Looks for what is due now, and goes on doing so. */
  look(): Promise<void> {
    return this.sweeper.look();
  }

  /** For a failure that has just been stored. A flood of them shares each look, and its two commits. */
  lookSoon(): void {
    this.soon ??= setTimeout(() => {
      this.soon = undefined;
      void this.look();
    }, GATHER_MS).unref();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.sweeper.stop();
    await Promise.all(this.reading.values());
  }

  private async tickSchedules(warn: (error: unknown) => void): Promise<boolean> {
    const now = Date.now();
    const soon = await dueChannels(this.context.platform.database.sql, 'schedule', now + SOON_MS);
    const due = soon.filter(({ dueAt }) => dueAt <= now);
    await Promise.all(due.map((row) => this.inTurn(row, TURN_MS.schedule, schedule, tick).catch(warn)));
    return soon.length > 0;
  }

  private async readMailboxes(warn: (error: unknown) => void): Promise<boolean> {
    const due = await dueChannels(this.context.platform.database.sql, 'mail', Date.now());
    for (const row of due) {
      if (this.reading.size >= MAILBOXES.inAll) break;
      const own = [...this.reading.keys()].filter(({ workspaceId }) => workspaceId === row.workspaceId);
      if (own.length >= MAILBOXES.perWorkspace || own.some(({ id }) => id === row.id)) continue;
      const reading = this.inTurn(row, TURN_MS.mail, inboundMail, readMailbox).catch(warn);
      this.reading.set(
        row,
        reading.finally(() => this.reading.delete(row)),
      );
    }
    return due.length > 0;
  }

  private async inTurn<Definition extends NodeDefinition, Cursor>(
    row: DueChannel,
    lengthMs: number,
    definition: Definition,
    look: Look<Definition, Cursor>,
  ): Promise<void> {
    const { platform, services } = this.context;
    const turn = await takeTurn<Cursor>(platform.database.sql, row, lengthMs);
    if (!turn) return;
    // What this look decides may hold for a year, so it must not rest on a version that was replaced a moment ago.
    services.channels.forget(row);
    try {
      await look(this.context, await services.channels.open(row.publicId, definition), turn);
    } catch (error) {
      if (!(error instanceof ConflictError || hasCode(error, 'NOT_FOUND'))) throw error;
    }
  }
}
