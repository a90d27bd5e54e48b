import type { ServerResponse } from 'node:http';
import { MillraceError } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Runtime } from '@/lib/runtime';
import { Audience } from '@/lib/runtime/answer/audience';
import type { WorkspaceServices } from '@/lib/services';
import type { MessageRow } from '@/lib/services/conversations/log';
import type { ChatEvent, ChatMessage } from '@/lib/services/conversations/schema';

/** Often enough to keep a proxy from closing a quiet stream, and to make up for a lost hint. */
const REFRESH_MS = 15_000;
/** A reader that has fallen this far behind is dropped. It gets the whole conversation when it returns. */
const BACKLOG_BYTES = 8 * 1024 * 1024;

const isUnderWay = ({ reply }: ChatMessage) => reply?.status === 'working' || reply?.status === 'waiting';

/** One open chat. All that it sends but an answer's first words is read from the database, and the rest are hints to look. */
class ChatStream {
  private lastPosition = 0;
  /** The messages whose runs have not ended, each as it was last sent. */
  private readonly pending = new Map<MessageRow, { sent: string; unwatch(): void }>();
  private readonly stale = new Set<MessageRow>();
  private hasNews = false;
  private open = true;
  private rouse = () => {};

  constructor(
    private readonly runtime: Runtime,
    private readonly conversations: WorkspaceServices['conversations'],
    private readonly id: string,
    private readonly outgoing: ServerResponse,
  ) {}

  async serve(): Promise<void> {
    const { outgoing } = this;
    const changed = () => {
      this.hasNews = true;
      this.rouse();
    };
    const unsubscribe = this.runtime.news.subscribe(this.id, { changed, closed: this.close });
    const refresh = setInterval(() => {
      outgoing.write(':\n\n');
      for (const row of this.pending.keys()) this.stale.add(row);
      changed();
    }, REFRESH_MS);
    outgoing.on('close', this.close);
    try {
      await this.sendNew(true);
      while (this.open && !outgoing.destroyed) {
        if (this.hasNews) await this.sendNew(false);
        else if (this.stale.size > 0) await this.sendChanged();
        else
          await new Promise<void>((resolve) => {
            this.rouse = resolve;
          });
      }
      outgoing.end();
    } finally {
      clearInterval(refresh);
      unsubscribe();
      for (const { unwatch } of this.pending.values()) unwatch();
    }
  }

  private readonly close = () => {
    this.open = false;
    this.rouse();
  };

  private send(event: ChatEvent): void {
    const { outgoing } = this;
    if (!outgoing.headersSent)
      outgoing.writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
    if (outgoing.writableLength > BACKLOG_BYTES) outgoing.destroy();
    else outgoing.write(`data: ${JSON.stringify(event)}\n\n`);
  }

  private async sendNew(isFirst: boolean): Promise<void> {
    this.hasNews = false;
    const rows = await this.conversations.after(this.id, this.lastPosition);
    const messages = await this.conversations.views(rows);
    if (isFirst) this.send({ type: 'history', messages });
    for (const [index, message] of messages.entries()) {
      if (!isFirst) this.send({ type: 'message', message });
      if (isUnderWay(message)) this.follow(rows[index] as MessageRow, message);
      this.lastPosition = message.position;
    }
  }

  private follow(row: MessageRow, message: ChatMessage): void {
    const { position } = row;
    const audience = new Audience({
      text: (text) => this.send({ type: 'text', position, text }),
      retract: () => this.send({ type: 'text', position, text: '', restart: true }),
    });
    const changed = () => {
      this.stale.add(row);
      this.rouse();
    };
    const unwatch = this.runtime.watch(row.runId ?? '', {
      changed,
      token: ({ answer }) => answer && audience.hear(answer),
      closed: this.close,
    });
    this.pending.set(row, { sent: JSON.stringify(message), unwatch });
    // It may have moved on since it was read.
    changed();
  }

  private async sendChanged(): Promise<void> {
    const [row] = this.stale;
    this.stale.delete(row as MessageRow);
    const followed = row && this.pending.get(row);
    if (!followed) return;
    const message = await this.conversations.view(row);
    const text = JSON.stringify(message);
    if (text !== followed.sent) this.send({ type: 'message', message });
    followed.sent = text;
    if (isUnderWay(message)) return;
    followed.unwatch();
    this.pending.delete(row);
  }
}

/** Sends a conversation, and then whatever happens in it. No run depends on this connection. */
export async function streamChat(...place: ConstructorParameters<typeof ChatStream>): Promise<void> {
  const [runtime, , id] = place;
  if (runtime.news.countOf(id) >= LIMITS.chatTabs)
    throw new MillraceError('TOO_MANY_REQUESTS', 'This conversation is open in too many tabs. Close some.');
  await new ChatStream(...place).serve();
}
