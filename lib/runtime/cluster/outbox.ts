/** Gathers messages while a batch is on its way. They are only hints, so a batch that fails is not sent again. */
export class Outbox<Message> {
  private readonly waiting: Message[] = [];
  private sending: Promise<void> | undefined;
  private failing = false;

  constructor(
    private readonly send: (batch: Message[]) => Promise<unknown>,
    private readonly batchSize: number,
    /** Hears of the first failure of each outage. */
    private readonly onOutage: (error: unknown) => void,
  ) {}

  add(message: Message): void {
    this.waiting.push(message);
    this.sending ??= this.drain();
  }

  async flushed(): Promise<void> {
    await this.sending;
  }

  private async drain(): Promise<void> {
    await new Promise(setImmediate);
    while (this.waiting.length > 0) {
      try {
        await this.send(this.waiting.splice(0, this.batchSize));
        this.failing = false;
      } catch (error) {
        if (!this.failing) this.onOutage(error);
        this.failing = true;
        this.waiting.length = 0;
      }
    }
    this.sending = undefined;
  }
}
