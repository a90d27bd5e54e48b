const FIRST_MS = 1000;
const LONGEST_MS = 30_000;

/** Says when a wake-up is sent again: after a second of not being taken, and then at doubling gaps. */
export class Reminders {
  private seen = new Map<string, { at: number; gapMs: number }>();

  /** Takes all that is outstanding now, and gives what is to be sent, with how long it has been since the last time. */
  due<Item extends { key: string }>(outstanding: Item[], now: number): (Item & { gapMs: number })[] {
    const before = this.seen;
    this.seen = new Map();
    return outstanding.flatMap((item) => {
      const { at, gapMs } = before.get(item.key) ?? { at: now, gapMs: FIRST_MS };
      const isDue = now - at >= gapMs;
      this.seen.set(item.key, isDue ? { at: now, gapMs: Math.min(gapMs * 2, LONGEST_MS) } : { at, gapMs });
      return isDue ? [{ ...item, gapMs }] : [];
    });
  }
}
