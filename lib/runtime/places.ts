import { isLarge, type Load, MemoryShare } from '@/lib/platform/memory-share';

/** With more runs than this waiting for memory, a workspace counts as full. */
const LONG_LINE = 1000;

/** A run that is in memory, or is about to be read into it. Its bytes are those of its journal. */
export interface Guest extends Load {
  readonly runId: string;
}

/** By run id, in order of arrival. */
type Line = Map<string, { guest: Guest; enter(): void }>;

interface Room {
  taken: number;
  /** Those that were large when they came in. One always may, or runs that grow inside could hold the line up for ever. */
  cameLarge: Set<Guest>;
  /** Large runs have a line of their own, so that small ones do not wait for memory that they hardly need. */
  lines: [large: Line, small: Line];
}

/** Bounds the runs of one workspace that are in memory, by number and by size. The rest stand in line, already stored. */
export class Places {
  readonly memory: MemoryShare<Guest>;
  private readonly rooms = new Map<string, Room>();

  constructor(
    private readonly size: number,
    bytes: number,
  ) {
    this.memory = new MemoryShare(bytes);
  }

  get fullWorkspaces(): string[] {
    return [...this.rooms].flatMap(([workspaceId, room]) => (this.isCrowded(room) ? workspaceId : []));
  }

  /** How many runs stand in line in workspaces that are not full. */
  get waitingForMemory(): number {
    let count = 0;
    for (const room of this.rooms.values()) if (!this.isCrowded(room)) count += room.lines[0].size;
    return count;
  }

  lineLength(workspaceId: string): number {
    const lines = this.rooms.get(workspaceId)?.lines;
    return lines ? lines[0].size + lines[1].size : 0;
  }

  isInLine(workspaceId: string, runId: string): boolean {
    return this.rooms.get(workspaceId)?.lines.some((line) => line.has(runId)) ?? false;
  }

  mustWait(guest: Guest): boolean {
    const room = this.rooms.get(guest.workspaceId);
    return room !== undefined && (lineFor(guest, room).size > 0 || !this.fits(guest, room));
  }

  /** Takes a place even if there is none, as a decision or a cancellation must not stand in line. */
  take(guest: Guest): void {
    const room = this.rooms.get(guest.workspaceId) ?? { taken: 0, cameLarge: new Set(), lines: [new Map(), new Map()] };
    this.rooms.set(guest.workspaceId, room);
    room.taken++;
    if (isLarge(guest)) room.cameLarge.add(guest);
    this.memory.add(guest);
  }

  /** Takes a place for the guest once there is one, and then calls `enter`. */
  whenFree(guest: Guest, enter: () => void): void {
    const room = this.rooms.get(guest.workspaceId);
    if (room && this.mustWait(guest)) lineFor(guest, room).set(guest.runId, { guest, enter });
    else {
      this.take(guest);
      enter();
    }
  }

  leave(guest: Guest): void {
    const room = this.rooms.get(guest.workspaceId);
    if (!room) return;
    room.taken--;
    room.cameLarge.delete(guest);
    this.memory.delete(guest);
    this.letIn(room);
    if (room.taken === 0) this.rooms.delete(guest.workspaceId);
  }

  /** Memory also comes free in other workspaces, of which a line hears only through this. */
  review(): void {
    for (const room of this.rooms.values()) this.letIn(room);
  }

  private letIn(room: Room): void {
    for (const line of room.lines) {
      for (const [runId, next] of line) {
        if (!this.fits(next.guest, room)) break;
        line.delete(runId);
        this.take(next.guest);
        next.enter();
      }
    }
  }

  private isCrowded({ taken, lines: [large] }: Room): boolean {
    return taken >= this.size || large.size > LONG_LINE;
  }

  private fits(guest: Guest, { taken, cameLarge }: Room): boolean {
    return taken < this.size && (cameLarge.size === 0 || this.memory.admits(guest));
  }
}

const lineFor = (guest: Guest, { lines: [large, small] }: Room) => (isLarge(guest) ? large : small);
