import { hasCode, MillraceError } from '@/lib/errors';
import type { NodeDefinition } from '@/lib/graph/node';
import { checkLimits, type JsonObject } from '@/lib/json';
import { formatBytes, LIMITS } from '@/lib/limits';
import type { Platform } from '@/lib/platform';
import { hashToken } from '@/lib/platform/crypto';
import type { Statement } from '@/lib/platform/database';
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
  /** The original of a restored backup may have taken it too. */
  restored?: boolean;
  /** The On Failure run whose request led to it. */
  failureRun?: string | undefined;
  /** Statements that are stored with the run, or not at all. */
  alongside?: (runId: string) => Statement[];
}

type Read<Result> = () => Result | Promise<Result>;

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
  'WRONG_METHOD',
];
/** These pass by themselves, and are no news of the channel. */
const OUTAGES = ['DATABASE_UNAVAILABLE', 'SHUTTING_DOWN'];
/** A webhook's input holds its body twice: parsed, and as it was sent. */
const INPUT_BYTES = 4 * LIMITS.deliveryBytes;
const KIB = 1024;

function tooMany(retryAfterMs: number): MillraceError {
  const message = `Too many requests. Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
  return new MillraceError('TOO_MANY_REQUESTS', message, { retryAfterMs, transient: true });
}

const INTERNAL = { code: 'INTERNAL_ERROR', message: "Millrace itself failed. The server's log has the cause." };

function unavailable(cause: unknown): MillraceError {
  const options = {
    cause,
    transient: true,
    retryAfterMs: cause instanceof MillraceError ? cause.retryAfterMs : undefined,
  };
  return new MillraceError('CHANNEL_UNAVAILABLE', 'This is not available right now. Try again later.', options);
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

  /** As `services.channels.open`, but whatever it fails with may be shown to an outsider. */
  open<Definition extends NodeDefinition>(publicId: string, definition: Definition) {
    return this.channels.open(publicId, definition).catch((err) => {
      if (hasCode(err, 'NOT_FOUND')) throw err;
      this.platform.log.error({ err }, 'a channel could not be opened');
      throw unavailable(err);
    });
  }

  /**
   * Starts the run of one delivery, and logs how it went. `read` proves the sender and takes the delivery in, or gives
   * nothing for a request that wants no run. It is called only while the channel is on, has room and is under its cap,
   * and after the visitor's own allowances have been counted. Whatever this fails with may be shown to an outsider,
   * and is transient if the same delivery may succeed later.
   */
  admit(channel: OpenChannel<unknown>, read: Read<Delivery>, visitor?: Allowance[]): Promise<RunView>;
  admit(channel: OpenChannel<unknown>, read: Read<Delivery | undefined>): Promise<RunView | undefined>;
  async admit(channel: OpenChannel<unknown>, read: Read<Delivery | undefined>, visitor: Allowance[] = []) {
    try {
      if (!channel.enabled) throw new MillraceError('CHANNEL_OFF', 'This is switched off.', { transient: true });
      this.checkRate(channel, 0);
      await this.count(channel, visitor);
      await this.channels.checkCap(channel);
      const delivery = await read();
      // Only now, so that forged deliveries use up none of the true sender's room.
      this.checkRate(channel, 1);
      return delivery && (await this.start(channel, delivery));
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

  /** For files from strangers, before they are kept. A cap counts only what models cost, and these fill the disk. */
  countFiles(channel: OpenChannel<unknown>, bytes: number): Promise<void> {
    const [count, takes] = [LIMITS.visitorDailyFileBytes / KIB, Math.ceil(bytes / KIB)];
    return this.count(channel, [{ key: 'file-bytes', count, takes, seconds: 86_400 }]);
  }

  /** Logs an error of the channel, and gives the one that an outsider may see. */
  async turnAway(channel: OpenChannel<unknown>, error: unknown): Promise<MillraceError> {
    if (!(error instanceof MillraceError && REFUSALS.includes(error.code))) {
      await this.noteFailure(channel, error);
      return unavailable(error);
    }
    this.channels.log.add(channel, 'refused', error.message);
    // Whoever knows a webhook's address is as a rule its true sender, whose events are now being lost.
    if (channel.kind === 'webhook' && error.code === 'UNAUTHORIZED') {
      await this.channels.alert(channel, 'refused a delivery', error).catch(this.warn);
    }
    return error;
  }

  /** Shows the channel as failing, and alerts its workspace. */
  async noteFailure(channel: OpenChannel<unknown>, error: unknown): Promise<void> {
    if (hasCode(error, ...OUTAGES)) return;
    if (!(error instanceof MillraceError))
      this.platform.log.error({ err: error, channelId: channel.id }, 'a delivery failed');
    await this.channels.fails(channel, error instanceof MillraceError ? error : INTERNAL).catch(this.warn);
  }

  private readonly warn = (err: unknown) => this.platform.log.warn({ err }, "a channel's health could not be noted");

  private checkRate({ id, perMinute }: OpenChannel<unknown>, count: 0 | 1): void {
    const waitMs = this.rates.wait(id, perMinute ?? LIMITS.deliveriesPerMinute, count);
    if (waitMs > 0) throw tooMany(waitMs);
  }

  private async start(channel: OpenChannel<unknown>, delivery: Delivery): Promise<RunView> {
    const { id, kind, nodeId, workspace, version } = channel;
    const { sessionId = newId('session'), userContext = null, key, summary = '', stream = false, awaited } = delivery;
    const { restored, failureRun } = delivery;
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
      { version, trigger: kind, source: id, entry: nodeId, input, stream, restored, failureRun },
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
    if (channel.failure !== null) await this.channels.works(channel).catch(this.warn);
    return run;
  }
}
