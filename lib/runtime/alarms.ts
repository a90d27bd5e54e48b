import { DAY_MS } from '@/lib/time';

/** The longest delay that a timer takes is about 24 days; a longer one fires at once. */
const LONGEST_TIMER_MS = DAY_MS;

interface Alarm {
  at: number;
  ring(): void;
}

/** A run's pending timers. While the run is parked they are silent, and its row says when to wake it. */
export class Alarms {
  private readonly pending = new Set<Alarm>();
  private timer: NodeJS.Timeout | undefined;
  private timerAt = Number.POSITIVE_INFINITY;

  /** Gives the way to call it off. */
  set(at: number, ring: () => void): () => void {
    const alarm = { at, ring };
    this.pending.add(alarm);
    if (at < this.timerAt) this.arm(at);
    return () => this.pending.delete(alarm);
  }

  get earliest(): number | null {
    let earliest: number | null = null;
    for (const { at } of this.pending) if (earliest === null || at < earliest) earliest = at;
    return earliest;
  }

  silence(): void {
    clearTimeout(this.timer);
    this.timerAt = Number.POSITIVE_INFINITY;
  }

  readonly ringDue = (): void => {
    const now = Date.now();
    for (const alarm of [...this.pending]) if (alarm.at <= now && this.pending.delete(alarm)) alarm.ring();
    const { earliest } = this;
    if (earliest === null) this.silence();
    else this.arm(earliest);
  };

  private arm(at: number): void {
    clearTimeout(this.timer);
    this.timerAt = at;
    this.timer = setTimeout(this.ringDue, Math.min(at - Date.now(), LONGEST_TIMER_MS));
  }
}
