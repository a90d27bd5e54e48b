import type { Sql } from '@/lib/platform/database';
import type { ChannelRow } from './row';

export type DueChannel = Pick<ChannelRow, 'id' | 'workspaceId' | 'workflowId' | 'publicId'> & { dueAt: number };

/** The right to look at one schedule or mailbox. It lapses by itself, and ends when the channel is published or switched on. */
export interface Turn<Cursor> {
  /** When the look was due. */
  dueAt: number;
  cursor: Cursor | undefined;
  /** Stores the cursor and renews the turn. Fails with ConflictError if the turn is over. */
  keep(cursor: Cursor): Promise<void>;
  /** Likewise, but ends the turn, and says when the next look is due. */
  leave(cursor: Cursor | undefined, dueAt: number | null): Promise<void>;
}

const DUE = `SELECT "id", "workspaceId", "workflowId", "publicId", "dueAt" FROM "Channel"
  WHERE "dueAt" <= ? AND "kind" = ? AND "enabled" ORDER BY "dueAt" LIMIT 500`;
const TAKE = 'UPDATE "Channel" SET "dueAt" = ? WHERE "id" = ? AND "dueAt" = ? RETURNING "cursor"';
const SAVE = 'UPDATE "Channel" SET "cursor" = ?, "dueAt" = ? WHERE "id" = ? AND "dueAt" = ?';

export const dueChannels = (sql: Sql, kind: string, by: number) => sql.query<DueChannel>(DUE, [new Date(by), kind]);

/** Gives nothing if another process was first. */
export async function takeTurn<Cursor>(sql: Sql, { id, dueAt }: DueChannel, lengthMs: number) {
  let until = Date.now() + lengthMs;
  const [row] = await sql.mutate<{ cursor: string | null }>(TAKE, [new Date(until), id, new Date(dueAt)]);
  if (!row) return undefined;

  async function leave(cursor: Cursor | undefined, next: number | null): Promise<void> {
    const params = [JSON.stringify(cursor) ?? null, next === null ? null : new Date(next), id, new Date(until)];
    await sql.transact([{ sql: SAVE, params, guarded: true }]);
    until = next ?? 0;
    turn.cursor = cursor;
  }

  const turn: Turn<Cursor> = {
    dueAt,
    cursor: row.cursor === null ? undefined : JSON.parse(row.cursor),
    keep: (cursor) => leave(cursor, Date.now() + lengthMs),
    leave,
  };
  return turn;
}
