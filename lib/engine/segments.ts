import { checkLimits, isObject, type JsonObject } from '@/lib/json';
import { stringifyStepwise } from '@/lib/json-stepwise';
import type { Stepwise } from '@/lib/stepwise';
import { type Entry, KINDS } from './entries';

const NONE = -1;
const SHARED_TEXT_LENGTH = 256;
const ENTRY_BYTES = 16;

type Row = [kind: number, address: string, offsetMs: number, input: number, output: number, detail?: unknown];
type FieldLink = [owner: number, name: string, value: number];

/** What one commit stores. Values are numbered through the whole run, and entries name them by number. */
type Segment = [time: number, values: unknown[], links: FieldLink[], rows: Row[]];

function isWorthSharing(value: unknown): boolean {
  return typeof value === 'string' ? value.length >= SHARED_TEXT_LENGTH : typeof value === 'object' && value !== null;
}

/** The journal's stored form. A value that many steps pass along, whole or as a field, is stored once. */
export class Segments {
  /** About how large the journal is. */
  bytes = 0;
  private closedBytes = 0;
  private count = 0;
  private readonly numbers = new Map<unknown, number>();
  private readonly decoded: unknown[] = [];
  private pending: Segment | undefined;
  private closed: string[] | undefined;

  /** Reads the next stored segment. All are read before any entry is appended. */
  decode(body: string): Entry[] {
    const [time, values, links, rows] = JSON.parse(body) as Segment;
    const { decoded } = this;
    this.bytes += body.length;
    this.closedBytes = this.bytes;
    for (const value of values) {
      if (isWorthSharing(value)) this.numbers.set(value, this.count);
      decoded[this.count++] = value;
    }
    for (const [owner, name, value] of links) (decoded[owner] as JsonObject)[name] = decoded[value];
    return rows.map(([kind, address, offsetMs, input, output, detail]) => {
      const entry = {
        kind: KINDS[kind],
        address,
        time: time + offsetMs,
        input: decoded[input],
        output: decoded[output],
        detail,
      };
      return entry as Entry;
    });
  }

  /** The first copy of a long text. It is counted once, so its equals must not each stay in memory. */
  firstCopyOf(value: unknown): unknown {
    if (typeof value !== 'string' || value.length < SHARED_TEXT_LENGTH) return value;
    return this.decoded[this.numbers.get(value) ?? NONE] ?? value;
  }

  append({ kind, address, time, input, output, detail }: Entry): void {
    this.pending ??= [time, [], [], []];
    const segment = this.pending;
    const row: Row = [
      KINDS.indexOf(kind),
      address,
      time - segment[0],
      this.store(input, segment, true),
      this.store(output, segment, true),
    ];
    if (detail !== undefined) {
      row.push(detail);
      this.bytes += JSON.stringify(detail).length;
    }
    segment[3].push(row);
    this.bytes += address.length + ENTRY_BYTES;
  }

  /** Has the entries that follow go into a segment of their own. */
  cut(): void {
    const body = this.close();
    this.closed ??= [];
    if (body) this.closed.push(body);
  }

  /** About how much of the journal has yet to become text. */
  get pendingBytes(): number {
    return this.bytes - this.closedBytes;
  }

  /** As `cut`. Entries may be appended meanwhile, but no segment may be taken. */
  *cutStepwise(): Stepwise<void> {
    const segment = this.detach();
    this.closed ??= [];
    if (segment) this.closed.push(yield* stringifyStepwise(segment));
  }

  /** The next segment that is not stored yet, if there is one. */
  take(): string | undefined {
    return this.closed?.shift() ?? this.close();
  }

  private close(): string | undefined {
    const segment = this.detach();
    return segment && JSON.stringify(segment);
  }

  private detach(): Segment | undefined {
    const segment = this.pending;
    this.pending = undefined;
    this.closedBytes = this.bytes;
    return segment;
  }

  private store(value: unknown, segment: Segment, splitFields: boolean): number {
    if (value === undefined) return NONE;
    const shared = isWorthSharing(value);
    const known = shared ? this.numbers.get(value) : undefined;
    if (known !== undefined) return known;

    const [, values, links] = segment;
    const number = this.count++;
    const slot = values.push(value) - 1;
    if (shared) this.numbers.set(value, number);
    if (shared && typeof value === 'string') this.decoded[number] = value;
    if (splitFields && isObject(value)) {
      let shell: JsonObject | undefined;
      for (const name in value) {
        if (!isWorthSharing(value[name])) continue;
        if (typeof value[name] === 'string') value[name] = this.firstCopyOf(value[name]);
        shell ??= { ...value };
        shell[name] = null;
        links.push([number, name, this.store(value[name], segment, false)]);
      }
      values[slot] = shell ?? value;
    }
    this.bytes += checkLimits(values[slot]).size;
    return number;
  }
}
