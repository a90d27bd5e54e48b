import { LIMITS } from '@/lib/limits';

/** The part of its share that a workspace has however much the others hold. */
const ASSURED = 1 / 16;

/** Something that a workspace keeps in memory. Its size may grow. */
export interface Load {
  readonly workspaceId: string;
  readonly bytes: number;
}

/** Smaller ones are bounded by their number. */
export const isLarge = ({ bytes }: Load) => bytes > LIMITS.uncountedBytes;

/** A workspace's largest load is not counted, so that it always gets in, and holds up no other. */
function pastBound<Own extends Load>(loads: Own[], bytesEach: number): Own[] {
  const sums = new Map<string, { total: number; largest: number }>();
  let all = 0;
  return loads.filter(({ workspaceId, bytes }) => {
    const sum = sums.get(workspaceId) ?? { total: 0, largest: 0 };
    sums.set(workspaceId, sum);
    sum.total += bytes;
    sum.largest = Math.max(sum.largest, bytes);
    all += bytes;
    const counted = sum.total - sum.largest;
    return counted > bytesEach || (counted > bytesEach * ASSURED && all - sum.largest > 2 * bytesEach);
  });
}

/** Gives each workspace so many bytes for its large loads, and all workspaces together twice that. */
export class MemoryShare<Own extends Load = Load> {
  private readonly loads = new Set<Own>();

  constructor(private readonly bytesEach: number) {}

  admits(load: Own): boolean {
    return !isLarge(load) || pastBound([...this.loads, load], this.bytesEach).at(-1) !== load;
  }

  /** Counts it whether it fits or not. Call it again for one that may have become large. */
  add(load: Own): void {
    if (isLarge(load)) this.loads.add(load);
  }

  delete(load: Own): void {
    this.loads.delete(load);
  }

  /** The latest comers, once growth has doubled the bound. With less of a margin, they would keep leaving and coming back. */
  get overflow(): Own[] {
    return pastBound([...this.loads], 2 * this.bytesEach);
  }
}
