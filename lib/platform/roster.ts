const FEWEST_DEPARTURES = 64;

/**
 * A map of things that come and go all the time, such as runs and requests.
 *
 * When V8 rebuilds a Map's table, the old table keeps its entries and a link to the new one. Once a table is in the
 * old generation, every later table and all that they ever held outlive each minor collection. Starting a new Map now
 * and then cuts that chain, which otherwise costs a fifth of the server's CPU.
 */
export class Roster<Key, Value> {
  private map = new Map<Key, Value>();
  private departures = 0;

  get size(): number {
    return this.map.size;
  }

  has(key: Key): boolean {
    return this.map.has(key);
  }

  get(key: Key): Value | undefined {
    return this.map.get(key);
  }

  set(key: Key, value: Value): void {
    this.map.set(key, value);
  }

  delete(key: Key): boolean {
    if (!this.map.delete(key)) return false;
    if (++this.departures > FEWEST_DEPARTURES + this.map.size) {
      this.map = new Map(this.map);
      this.departures = 0;
    }
    return true;
  }

  /** Those there now. One that leaves before its turn is skipped. */
  *[Symbol.iterator](): Iterator<[Key, Value]> {
    for (const key of [...this.map.keys()]) if (this.map.has(key)) yield [key, this.map.get(key) as Value];
  }

  values(): Value[] {
    return [...this.map.values()];
  }
}
