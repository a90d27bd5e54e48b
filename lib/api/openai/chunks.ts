import type { ServerResponse } from 'node:http';
import type { Completion } from './schema';

/** Often enough to keep a proxy from closing a quiet stream. */
const PULSE_MS = 15_000;

/** A completion as server-sent events. The head waits for the first, so that an early failure is an ordinary error. */
export class Chunks {
  private readonly pulse = setInterval(() => this.write(':\n\n'), PULSE_MS);
  private hasRole = false;
  /** How every event begins. It is written once, since there is an event for each token. */
  private readonly opening: string;

  constructor(
    private readonly outgoing: ServerResponse,
    head: Pick<Completion, 'id' | 'created' | 'model'>,
    private readonly withUsage: boolean,
  ) {
    this.opening = `data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk' }).slice(0, -1)},`;
  }

  readonly text = (content: string): void => this.choice(content, null);

  finish(reason: string, usage: Completion['usage']): void {
    if (!this.hasRole) this.text('');
    this.choice(undefined, reason);
    if (this.withUsage) this.chunk({ choices: [], usage });
    this.outgoing.end('data: [DONE]\n\n');
  }

  /** The clients throw on this event. */
  fail(error: unknown): void {
    this.outgoing.end(`data: ${JSON.stringify({ error })}\n\n`);
  }

  stop(): void {
    clearInterval(this.pulse);
  }

  private choice(content: string | undefined, finish_reason: string | null): void {
    const role = this.hasRole ? undefined : 'assistant';
    this.hasRole = true;
    const choices = [{ index: 0, delta: { role, content }, logprobs: null, finish_reason }];
    this.chunk({ choices, usage: this.withUsage ? null : undefined });
  }

  private chunk(rest: object): void {
    this.write(`${this.opening}${JSON.stringify(rest).slice(1)}\n\n`);
  }

  private write(text: string): void {
    const { outgoing } = this;
    if (!outgoing.headersSent) {
      outgoing.writeHead(200, {
        'content-type': 'text/event-stream',
        'cache-control': 'no-store',
        'x-accel-buffering': 'no',
      });
    }
    outgoing.write(text);
  }
}
