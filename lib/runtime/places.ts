interface Room {
  taken: number;
  /** By run id, in order of arrival. */
  line: Map<string, () => void>;
}

/** Bounds how many runs of one workspace are in memory. The rest stand in line, already stored. */
export class Places {
  private readonly rooms = new Map<string, Room>();

  constructor(private readonly size: number) {}

  isFull(workspaceId: string): boolean {
    return (this.rooms.get(workspaceId)?.taken ?? 0) >= this.size;
  }

  get fullWorkspaces(): string[] {
    return [...this.rooms.keys()].filter((workspaceId) => this.isFull(workspaceId));
  }

  lineLength(workspaceId: string): number {
    return this.rooms.get(workspaceId)?.line.size ?? 0;
  }

  /** Takes a place even if there is none, as a decision or a cancellation must not stand in line. */
  take(workspaceId: string): void {
    const room = this.rooms.get(workspaceId) ?? { taken: 0, line: new Map() };
    this.rooms.set(workspaceId, room);
    room.taken++;
  }

  /** Calls `enter` once there is room. It must take its place at once. */
  whenFree(workspaceId: string, runId: string, enter: () => void): void {
    if (this.isFull(workspaceId)) this.rooms.get(workspaceId)?.line.set(runId, enter);
    else enter();
  }

  leave(workspaceId: string): void {
    const room = this.rooms.get(workspaceId);
    if (!room) return;
    room.taken--;
    for (const [runId, enter] of room.line) {
      if (room.taken >= this.size) break;
      room.line.delete(runId);
      enter();
    }
    if (room.taken === 0) this.rooms.delete(workspaceId);
  }
}
