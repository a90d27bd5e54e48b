import type { ChatEvent, ChatFile, ChatMessage, Rating } from '@/lib/services/conversations/schema';
import { randomKey } from '../chat/sending';
import { createClient, Refusal, wordsOf } from './client';
import { openShelf, subjectOf } from './shelf';

const RETRY_MS = [500, 2000, 5000, 15_000];
const SEND_ATTEMPTS = 3;

const pause = (attempt: number) =>
  new Promise((resolve) => setTimeout(resolve, (RETRY_MS[attempt] ?? 30_000) * (0.75 + Math.random() / 2)));

export interface Draft {
  text: string;
  file?: File | undefined;
  voice?: boolean;
}

interface VisitState {
  messages: ChatMessage[];
  /** What has streamed of the answers under way, by their messages' positions. */
  streamed: Record<number, string>;
  /** The message that the server has not confirmed. If it is `stuck`, it may or may not have arrived. */
  outgoing?: Draft & { key: string; uploaded?: ChatFile; stuck?: boolean };
  /** There is a history, and it has not come yet. */
  loading: boolean;
  offline?: boolean;
  notice?: string;
  /** The token of the conversation that was left for a new one. */
  previous?: string | undefined;
}

const isPending = ({ reply }: ChatMessage) => reply?.status === 'working' || reply?.status === 'waiting';

/** The member who has the conversation, if any. */
export const staffOf = (messages: ChatMessage[]) =>
  messages.reduce<string | undefined>(
    (present, { kind, author }) => (kind === 'joined' ? author : kind === 'left' ? undefined : present),
    undefined,
  );

/** One visitor's side of a conversation. */
export class Visit {
  state: VisitState;
  readonly shelf;
  readonly client;
  /** The messages that were spoken on this page, whose answers are played unasked. */
  readonly spoken = new Set<string>();
  /** What is being typed. It outlasts the panel, which goes when it is closed. */
  typed = '';
  private token: string | undefined;
  private readonly listeners = new Set<() => void>();
  private connection: AbortController | undefined;
  private wanted = false;

  constructor(
    url: string,
    public identity: string | null,
  ) {
    this.shelf = openShelf(`millrace:${url}:${subjectOf(identity)}`);
    this.token = this.shelf.read().token;
    this.state = { messages: [], streamed: {}, loading: this.token !== undefined };
    this.client = createClient(url, () => ({
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...(this.identity && { 'x-visitor-identity': this.identity }),
    }));
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  set(change: Partial<VisitState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  /** Whether to keep a connection to the conversation's stream. */
  attend(wanted: boolean): void {
    this.wanted = wanted;
    if (!wanted) this.hangUp();
    else if (this.token && !this.connection) void this.listen(0);
  }

  /** Goes to the conversation with this token, or to a new one. */
  turnTo(token: string | undefined, previous = this.token): void {
    this.hangUp();
    this.token = token;
    this.shelf.write({ token, expecting: false, answers: 0, seen: 0 });
    this.state = { messages: [], streamed: {}, loading: token !== undefined };
    this.set({ previous });
    this.attend(this.wanted);
  }

  async upload(file: File): Promise<ChatFile> {
    const form = new FormData();
    form.set('file', file);
    return this.client.json('POST', '/files', form);
  }

  /** Resolves to false if the message was refused. Without a draft, it sends the stuck one again under the same key. */
  async send(draft?: Draft): Promise<boolean> {
    const outgoing = draft ? { ...draft, key: randomKey() } : this.state.outgoing;
    if (!outgoing) return true;
    const { key, text, file, voice } = outgoing;
    if (voice) this.spoken.add(key);
    let uploaded = draft ? undefined : this.state.outgoing?.uploaded;
    this.set({ outgoing: { ...outgoing, stuck: false }, notice: undefined });
    for (let attempt = 0; attempt < SEND_ATTEMPTS; attempt++) {
      if (attempt > 0) await pause(attempt - 1);
      if (this.state.outgoing?.key !== key) return true;
      try {
        await this.begin();
        uploaded ??= file && (await this.upload(file));
        await this.client.request('POST', '/messages', { key, text, voice, file: uploaded });
        // The stream brings it, in its place among the others.
        this.reconnect();
        return true;
      } catch (error) {
        if (!(error instanceof Refusal)) continue;
        this.refused(error);
        if (error.inDoubt) break;
        this.set({ outgoing: undefined });
        return false;
      }
    }
    if (this.state.outgoing?.key === key) this.set({ outgoing: { ...outgoing, uploaded, stuck: true } });
    return true;
  }

  rate({ position, rating: before }: ChatMessage, rating: Rating): void {
    const show = (shown: Rating) =>
      this.set({
        messages: this.state.messages.map((one) => (one.position === position ? { ...one, rating: shown } : one)),
      });
    show(rating);
    this.client.request('PUT', `/messages/${position}/rating`, { rating }).catch((error) => {
      show(before);
      this.set({ notice: wordsOf(error) });
    });
  }

  private async begin(): Promise<void> {
    // Another tab may have begun it.
    this.token ??= this.shelf.read().token ?? (await this.client.json<{ token: string }>('POST', '/sessions')).token;
    this.shelf.write({ token: this.token, expecting: true });
    this.attend(this.wanted);
  }

  /** Cuts short the wait before the next try. */
  private reconnect(): void {
    if (!this.connection?.signal.aborted) return;
    this.hangUp();
    this.attend(this.wanted);
  }

  private hangUp(): void {
    const { connection } = this;
    this.connection = undefined;
    connection?.abort();
  }

  private refused({ field, message }: Refusal): void {
    if (field === 'authorization') this.turnTo(undefined, '');
    this.set({ notice: message, loading: false, offline: false });
  }

  private async listen(failures: number): Promise<void> {
    const connection = new AbortController();
    this.connection = connection;
    let inARow = failures;
    const hear = (event: ChatEvent) => {
      if (inARow > 0) this.set({ notice: undefined });
      inARow = 0;
      this.hear(event);
    };
    const error = await this.client.listen(connection, hear).catch((thrown) => thrown);
    if (this.connection !== connection) return;
    connection.abort();
    const isRefused = error instanceof Refusal && !error.inDoubt;
    if (isRefused) this.refused(error);
    else this.set({ offline: inARow > 0 });
    await pause(isRefused ? RETRY_MS.length : inARow);
    if (this.connection === connection) void this.listen(inARow + 1);
  }

  private hear(event: ChatEvent): void {
    const { streamed, outgoing } = this.state;
    if (event.type === 'text') {
      const { position, text, restart } = event;
      this.set({ streamed: { ...streamed, [position]: (restart ? '' : (streamed[position] ?? '')) + text } });
      return;
    }
    const messages =
      event.type === 'history'
        ? event.messages
        : [...this.state.messages.filter(({ key }) => key !== event.message.key), event.message].sort(
            (a, b) => a.position - b.position,
          );
    const unconfirmed = messages.some(({ key }) => key === outgoing?.key) ? undefined : outgoing;
    this.shelf.write({
      expecting: !!unconfirmed || messages.some(isPending) || staffOf(messages) !== undefined,
      answers: messages.filter(({ kind, reply }) => kind === 'staff' || reply?.status === 'done').length,
    });
    this.set({
      messages,
      outgoing: unconfirmed,
      loading: false,
      offline: false,
      ...(event.type === 'history' && { streamed: {} }),
    });
  }
}
