interface Subscriber {
  changed(): void;
  /** The server is stopping. */
  closed(): void;
}

/** Hints that something in the database has changed. Between processes one can be lost, so subscribers also look by themselves. */
export class News {
  /** Tells the other processes. */
  spread: ((topic: string) => void) | undefined;
  private readonly subscribers = new Map<string, Set<Subscriber>>();
  private open = true;

  /** Gives the way to stop. */
  subscribe(topic: string, subscriber: Subscriber): () => void {
    const present = this.subscribers.get(topic) ?? new Set();
    this.subscribers.set(topic, present.add(subscriber));
    if (!this.open) queueMicrotask(() => subscriber.closed());
    return () => {
      if (present.delete(subscriber) && present.size === 0) this.subscribers.delete(topic);
    };
  }

  countOf(topic: string): number {
    return this.subscribers.get(topic)?.size ?? 0;
  }

  tell(topic: string): void {
    this.hear(topic);
    this.spread?.(topic);
  }

  hear(topic: string): void {
    for (const subscriber of this.subscribers.get(topic) ?? []) subscriber.changed();
  }

  close(): void {
    this.open = false;
    for (const present of this.subscribers.values()) for (const subscriber of present) subscriber.closed();
  }
}
