import { LIMITS } from '@/lib/limits';
import type { Sql, Statement } from '@/lib/platform/database';
import { createQueue } from '@/lib/platform/database/queue';
import { newId } from '@/lib/platform/ids';
import type { Log } from '@/lib/platform/log';
import type { ChannelRow } from './row';
import type { DeliveryView } from './schema';

type Outcome = DeliveryView['outcome'];

interface Entry {
  id: string;
  detail: string;
  runId: string | null;
  time: number;
}

interface Batch {
  channel: Pick<ChannelRow, 'id' | 'workspaceId'>;
  outcome: Outcome;
  entries: Entry[];
}

const WRITE_AFTER_MS = 500;
const DETAIL_CHARACTERS = 500;

const ADD = `INSERT INTO "Delivery" ("id", "workspaceId", "channelId", "outcome", "detail", "runId", "createdAt")
  VALUES (?, ?, ?, ?, ?, ?, ?)`;
const OF_KIND = '"channelId" = ? AND "outcome" = ?';
const TRIM = `DELETE FROM "Delivery" WHERE ${OF_KIND} AND "id" <=
  (SELECT "id" FROM "Delivery" WHERE ${OF_KIND} ORDER BY "id" DESC LIMIT 1 OFFSET ${LIMITS.deliveriesLogged})`;

/** Outsiders write some of it, and a column refuses NUL. */
export const storable = (text: string) => text.slice(0, DETAIL_CHARACTERS).replace(/[\p{Cc}\p{Cs}]/gu, ' ');

function statementsOf({ channel: { id: channelId, workspaceId }, outcome, entries }: Batch): Statement[] {
  const added = entries.map(({ id, detail, runId, time }) => ({
    sql: ADD,
    params: [id, workspaceId, channelId, outcome, storable(detail), runId, new Date(time)],
  }));
  return [...added, { sql: TRIM, params: [channelId, outcome, channelId, outcome] }];
}

/**
 * Entries gather for a moment and only the latest are written, so a flood costs the disk no more than a trickle. Each
 * outcome has its own room, so refusals never push out what was accepted. A crash loses that moment's entries, not runs.
 */
export function createDeliveryLog(sql: Sql, log: Log) {
  const batches = new Map<string, Batch>();
  const inTurn = createQueue();
  let timer: NodeJS.Timeout | undefined;

  const flush = () =>
    inTurn(async () => {
      clearTimeout(timer);
      timer = undefined;
      const statements = [...batches.keys()].sort().flatMap((key) => statementsOf(batches.get(key) as Batch));
      batches.clear();
      if (statements.length === 0) return;
      await sql.transact(statements).catch((err) => log.warn({ err }, 'deliveries could not be logged'));
    });

  return {
    flush,
    add(channel: Batch['channel'], outcome: Outcome, detail: string, runId: string | null = null): void {
      const key = `${channel.id}/${outcome}`;
      const batch = batches.get(key) ?? { channel, outcome, entries: [] };
      batches.set(key, batch);
      const count = batch.entries.push({ id: newId('dlv'), detail, runId, time: Date.now() });
      if (count > LIMITS.deliveriesLogged) batch.entries.shift();
      timer ??= setTimeout(flush, WRITE_AFTER_MS).unref();
    },
  };
}
