import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from '@/lib/platform';
import type { Sql } from '@/lib/platform/database';
import { DAY_MS } from '@/lib/time';
import { walk } from '../walk';
import { removeConversations } from './conversations';
import { removeFiles } from './files';
import { paced } from './pace';
import { removeRuns } from './runs';
import { shrinkFile } from './space';
import { emptyResults } from './trials';

const PASS_EVERY_MS = DAY_MS / 4;

async function removeExpired(sql: Sql, table: string, weigh: string, signal?: AbortSignal): Promise<void> {
  const now = new Date();
  type Row = { expiresAt: number | null };
  const entries = walk<Row>(sql, {
    table,
    key: ['workspaceId', 'key'],
    columns: ['expiresAt'],
    weigh: [weigh],
  });
  for await (const { rows, range } of paced(entries, signal)) {
    if (rows.every(({ expiresAt }) => expiresAt === null || expiresAt > now.getTime())) continue;
    const remove = `DELETE FROM "${table}" WHERE ${range.sql} AND "expiresAt" <= ?`;
    await sql.transact([{ sql: remove, params: [...range.params, now] }]);
  }
}

/** One pass. Every delete states its own condition, so any number of processes may make one at the same time. */
export async function prune({ settings, database: { sql }, files }: Platform, signal?: AbortSignal) {
  const { keepRunsDays, keepFilesDays, databaseUrl } = settings;
  // PostgreSQL's own vacuum makes its space free.
  const shrink = async () => (databaseUrl ? undefined : shrinkFile(sql, signal));
  const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS);
  await removeExpired(sql, 'CachedReply', 'reply', signal);
  await removeExpired(sql, 'Alert', 'body', signal);
  await removeExpired(sql, 'StoredValue', 'value', signal);
  const runs = keepRunsDays ? await removeRuns(sql, daysAgo(keepRunsDays), shrink, signal) : 0;
  if (keepRunsDays) await removeConversations(sql, daysAgo(keepRunsDays), signal);
  if (keepRunsDays) await emptyResults(sql, signal);
  const removed = { runs, files: keepFilesDays ? await removeFiles(sql, files, daysAgo(keepFilesDays), signal) : 0 };
  await shrink();
  return removed;
}

/** Prunes now and four times a day. Gives the way to stop, which waits for the batch under way. */
export function startRetention(platform: Platform): () => Promise<void> {
  const { log } = platform;
  const stop = new AbortController();
  const { signal } = stop;

  async function keepPruning(): Promise<void> {
    while (!signal.aborted) {
      try {
        const removed = await prune(platform, signal);
        if (removed.runs + removed.files > 0) log.info(removed, 'Removed old runs and files');
      } catch (err) {
        if (!signal.aborted) log.error({ err }, 'Old data could not be removed. The next pass will try again');
      }
      await sleep(PASS_EVERY_MS, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  const pruning = keepPruning();
  return () => {
    stop.abort();
    return pruning;
  };
}
