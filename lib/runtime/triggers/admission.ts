import { MillraceError } from '@/lib/errors';
import { checkLimits, type JsonObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import { hashToken } from '@/lib/platform/crypto';
import type { Statement } from '@/lib/platform/database';
import { hasCode } from '@/lib/platform/disk';
import { newId } from '@/lib/platform/ids';
import type { Services } from '@/lib/services';
import type { OpenChannel } from '@/lib/services/channels';
import type { RunView } from '@/lib/services/runs/schema';
import { type Allowance, createTallies } from '@/lib/services/tallies';
import type { Runtime } from '..';
import { Rates } from './rates';

export interface Delivery {
  /** A `sessionId` or `user_context` in it is replaced. */
  input: JsonObject;
  /** By default a new one. */
  sessionId?: string | undefined;
  /** Only what the server has verified. */
  userContext?: unknown;
  /** A second delivery with this key gives the first one's run. */
  key?: string | undefined;
  /** One line for the log. */
  summary?: string;
  stream?: boolean;
  /** The sender waits for the run. */
  awaited?: boolean;
  /** Statements that are stored with the run, or not at all. */
  alongside?: (runId: string) => Statement[];
}

/** The sender's own faults. Any other error is the channel's, and the sender hears nothing of its cause. */
const REFUSALS = [
  'BODY_TOO_LARGE',
  'CHANNEL_OFF',
  'CROSS_SITE_REQUEST',
  'FILE_TOO_LARGE',
  'FORBIDDEN',
  'INVALID_INPUT',
  'INVALID_JSON',
  'INVALID_REQUEST',
  'NESTING_TOO_DEEP',
  'NOT_FOUND',
  'TOO_MANY_REQUESTS',
  'UNAUTHORIZED',
  'VALUE_TOO_LARGE',
];
/** These pass by themselves, and are no news of the channel. */
const OUTAGES = ['DATABASE_UNAVAILABLE', 'SHUTTING_DOWN'];
/** A webhook's input holds its body twice: parsed, and as it was sent. */
const INPUT_BYTES = 4 * LIMITS.deliveryBytes;

function tooMany(retryAfterMs: number): MillraceError {
  const message = `Too many requests. Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
  return new MillraceError('TOO_MANY_REQUESTS', message, { retryAfterMs, transient: true });
}

/** The one way from a channel to a run. */
export class Admission {
  private readonly rates = new Rates();
  private readonly tallies: ReturnType<typeof createTallies>;

  constructor(
    private readonly runtime: Pick<Runtime, 'start'>,
    private readonly channels: Services['channels'],
    private readonly platform: Platform,
  ) {
    this.tallies = createTallies(platform.database.sql);
  }

  /**
   * Starts the run of one delivery, and logs how it went. `read` proves the sender and takes the delivery in. It is
   * called only while the channel is on and has room, and after the visitor's own allowances have been counted.
   * Whatever this fails with may be shown to an outsider, and is transient if the same delivery may succeed later.
   */
  async admit(
    channel: OpenChannel<unknown>,
    read: () => Delivery | Promise<Delivery>,
    visitor: Allowance[] = [],
  ): Promise<RunView> {
    try {
      if (!channel.enabled) throw new MillraceError('CHANNEL_OFF', 'This is switched off.', { transient: true });
      this.checkRate(channel, 0);
      await this.count(channel, visitor);
      const delivery = await read();
      // Only now, so that forged deliveries use up none of the true sender's room.
      this.checkRate(channel, 1);
      return await this.start(channel, delivery);
    } catch (error) {
      throw await this.turnAway(channel, error);
    }
  }

  /** Uses one of each allowance, and fails at the first that has none left. */
  async count(channel: OpenChannel<unknown>, allowances: Allowance[]): Promise<void> {
    for (const allowance of allowances) {
      const waitMs = await this.tallies.use({ ...allowance, key: `${channel.id}/${allowance.key}` });
      if (waitMs !== undefined) throw tooMany(waitMs);
    }
  }

  /** Logs an error of the channel, and gives the one that an outsider may see. */
  async turnAway(channel: OpenChannel<unknown>, error: unknown): Promise<MillraceError> {
    const { log } = this.platform;
    const known = error instanceof MillraceError ? error : undefined;
    if (known && REFUSALS.includes(known.code)) {
      this.channels.log.add(channel, 'refused', known.message);
      return known;
    }
    if (!known) log.error({ err: error, channelId: channel.id }, 'a delivery failed');
    if (!hasCode(error, ...OUTAGES)) {
      const failure = known ?? {
        code: 'INTERNAL_ERROR',
        message: "Millrace itself failed. The server's log has the cause.",
      };
      await this.channels.fails(channel, failure).catch((err) => log.warn({ err }, 'a failure could not be noted'));
    }
    const options = { cause: error, transient: true, retryAfterMs: known?.retryAfterMs };
    return new MillraceError('CHANNEL_UNAVAILABLE', 'This is not available right now. Try again later.', options);
  }

  private checkRate({ id, perMinute }: OpenChannel<unknown>, count: 0 | 1): void {
    const waitMs = this.rates.wait(id, perMinute ?? LIMITS.deliveriesPerMinute, count);
    if (waitMs > 0) throw tooMany(waitMs);
  }

  private async start(channel: OpenChannel<unknown>, delivery: Delivery): Promise<RunView> {
    const { id, kind, nodeId, workspace, version } = channel;
    const { sessionId = newId('session'), userContext = null, key, summary = '', stream = false, awaited } = delivery;
    const input = { ...delivery.input, sessionId, user_context: userContext };
    if (checkLimits(input).size > INPUT_BYTES) {
      throw new MillraceError(
        'BODY_TOO_LARGE',
        `This is larger than the limit of ${formatBytes(LIMITS.deliveryBytes)}.`,
      );
    }
    let isRepeat = false;
    const run = await this.runtime.start(
      workspace,
      { version, trigger: kind, source: id, entry: nodeId, input, stream },
      {
        idempotencyKey: key === undefined ? undefined : `${id} ${hashToken(key)}`,
        awaited,
        alongside: delivery.alongside,
        repeated: () => {
          isRepeat = true;
        },
      },
    );
    this.channels.log.add(channel, isRepeat ? 'repeated' : 'accepted', summary, run.id);
    // The run is stored, so the sender must hear no failure from here on.
    if (channel.failure !== null) await this.channels.works(channel).catch(() => {});
    return run;
  }
}
