import { nodeIdOf, outerAddress, RUN } from '@/lib/engine/address';
import { History, type StepRecord } from '@/lib/engine/history';
import { addCharges, type Charge } from '@/lib/engine/spending';
import { checkLimits } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { Rounds } from './rounds';
import type { ConsoleEntry, StepState, StepView } from './schema';
import { toIso, toUsage } from './views';

const printedBy = ({ notes }: StepRecord) => notes?.console as ConsoleEntry['lines'] | undefined;

/** A run's steps as people read them, folded from as much of its journal as has been given. */
export class StepLog {
  /** How many segments it has taken in. */
  length = 0;
  private readonly history = new History(Date.now);
  /** Each step's own charges and those of the steps inside it. */
  private readonly totals = new Map<string, Charge>();
  private readonly rounds = new Rounds();

  /** Gives the addresses of the steps that the segment changed. */
  add(segment: string): Set<string> {
    const changed = new Set<string>();
    this.length++;
    for (const entry of this.history.load(segment)) {
      changed.add(entry.address);
      this.rounds.add(entry);
      if (entry.address === RUN && entry.kind !== 'opened')
        for (const address of this.unfinished()) changed.add(address);
      if (entry.kind !== 'settled' || !entry.detail.charge) continue;
      for (let address = entry.address; address !== RUN; address = outerAddress(address)) {
        this.totals.set(address, addCharges(this.totals.get(address), entry.detail.charge));
        changed.add(address);
      }
    }
    changed.delete(RUN);
    return changed;
  }

  states(addresses: Iterable<string>): StepState[] {
    return [...addresses].flatMap((address) => {
      const record = this.history.records.get(address);
      return record ? [this.stateOf(address, record)] : [];
    });
  }

  /** In the order they began. Steps share values that a page must spell out each time, so it is cut by size too. */
  page(
    offset: number,
    limit: number,
    only?: string,
  ): { items: StepView[]; next: number | null; basedOn: string | null } {
    const records = [...this.history.records].filter(([address]) => address !== RUN && (only ?? address) === address);
    const items: StepView[] = [];
    let bytes = 0;
    for (const [address, record] of records.slice(offset, offset + limit)) {
      if (bytes > LIMITS.valueBytes) break;
      const { input = null, output = null, notes = {} } = record;
      bytes += checkLimits(input).size + checkLimits(output).size;
      items.push({
        ...this.stateOf(address, record),
        rounds: this.rounds.viewOf(address),
        input,
        output,
        details: notes,
      });
    }
    const next = offset + items.length < records.length ? offset + items.length : null;
    return { items, next, basedOn: this.history.basedOn ?? null };
  }

  /** What each step printed or showed, in the order they ended. */
  console(offset: number, limit: number): { items: ConsoleEntry[]; next: number | null } {
    const entries = [...this.history.records].flatMap(([address, record]) => {
      const lines = printedBy(record);
      return lines ? [{ address, endedAt: record.endedAt ?? record.startedAt, lines }] : [];
    });
    const page = entries.sort((a, b) => a.endedAt - b.endedAt).slice(offset, offset + limit);
    const items = page.map(({ address, endedAt, lines }) => ({ address, time: toIso(endedAt), lines }));
    return { items, next: offset + limit < entries.length ? offset + limit : null };
  }

  private unfinished(): string[] {
    return [...this.history.records].filter(([, { endedAt }]) => endedAt === undefined).map(([address]) => address);
  }

  private stateOf(address: string, record: StepRecord): StepState {
    const { status, port, error, origin, attempts, startedAt, endedAt } = record;
    const total = this.totals.get(address);
    return {
      address,
      node: nodeIdOf(address),
      status: endedAt === undefined && this.history.ended ? 'cancelled' : status,
      port: port ?? null,
      error: error ?? null,
      origin: origin ?? 'ran',
      attempts,
      startedAt: toIso(startedAt),
      durationMs: endedAt === undefined ? null : endedAt - startedAt,
      usage: total ? toUsage(total.inputTokens + total.outputTokens, total.costNanos) : null,
      rounds: this.rounds.stateOf(address),
      printed: printedBy(record)?.length,
    };
  }
}
