import { setImmediate as nextTurn } from 'node:timers/promises';
import { createQueue } from '@/lib/platform/database/queue';
import type { Log } from '@/lib/platform/log';
import type { Services } from '@/lib/services';
import type { StartRun } from '@/lib/services/knowledge/ingestion/turns';
import type { Runtime } from '.';

const PAUSE_MS = { busy: 200, idle: 1000 };

/** Starts a run for each ingestion that is due. It holds nothing: the rows say what is due, and the runs do the work. */
export class IngestionTrigger {
  private readonly inTurn = createQueue();
  private next: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly runtime: Pick<Runtime, 'start'>,
    private readonly services: Services,
    private readonly log: Log,
  ) {}

  /** Resolves after a look that began after the call. It then goes on looking by itself. */
  look(): Promise<void> {
    this.next ??= nextTurn().then(() => this.inTurn(() => this.sweep()));
    return this.next;
  }

  stop(): Promise<void> {
    this.stopped = true;
    return this.inTurn(async () => clearTimeout(this.timer));
  }

  private async sweep(): Promise<void> {
    this.next = undefined;
    if (this.stopped) return;
    const warn = (err: unknown) => void (this.stopped || this.log.warn({ err }, 'an ingestion could not be started'));
    const isBusy = await this.services.takeIngestionTurns(this.start, warn).catch(warn);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.look(), PAUSE_MS[isBusy ? 'busy' : 'idle']).unref();
  }

  private readonly start: StartRun = async (workspaceId, versionId, input) => {
    const workspace = this.services.workspace(workspaceId);
    const version = await workspace.versions.get(versionId);
    const idempotencyKey = `${input.ticket.id} ${input.ticket.round}`;
    const request = { version, trigger: 'ingestion', input, stream: false } as const;
    return (await this.runtime.start(workspace, request, { idempotencyKey })).id;
  };
}
