import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Sql } from '@/lib/platform/database';
import type { FileStore } from '@/lib/platform/files';
import { MAY_GO_ON } from '../restored-runs';
import { walkFiles } from '../stored-files';
import { quoted, schemaTables, type Table } from '../tables';
import { type Condition, walk } from '../walk';
import { paced } from './pace';

const FILE_ID = /file_[0-9a-z]{27}/g;
const JOURNAL = 'JournalSegment';
/** Every table but these keeps the files that it names. What a run needs is in its journal. */
const RECORDS_ONLY = [
  'File',
  'LedgerEntry',
  'CallDay',
  'RunDay',
  'SpendDay',
  'Run',
  'Approval',
  'IdempotencyKey',
  'ChatMessage',
  JOURNAL,
];

const textColumns = ({ columns }: Table) => columns.filter(({ type }) => type === 'TEXT').map(({ name }) => name);

/** Gives a function that adds the file ids in a table to `needed`. Each call goes on from where the last one ended. */
function searchOf(sql: Sql, table: Table, needed: Set<string>, only: Condition, signal?: AbortSignal) {
  const texts = textColumns(table);
  const stretches = walk(sql, { table: table.name, key: table.key, weigh: texts });
  const mentions = texts.map((name) => `"${name}" LIKE '%file!_%' ESCAPE '!'`).join(' OR ');
  return async () => {
    for await (const { range } of paced(stretches, signal)) {
      const select = `SELECT ${quoted(texts)} FROM "${table.name}" WHERE ${range.sql} AND ${only.sql} AND (${mentions})`;
      const rows = await sql.query<object>(select, [...range.params, ...only.params]);
      for (const text of rows.flatMap(Object.values)) {
        // A copy, since a match keeps its whole text in memory.
        for (const [id] of String(text).matchAll(FILE_ID)) needed.add(Buffer.from(id).toString());
      }
    }
  };
}

/** Finds the files that anything names. Gives a function that adds those of the runs that have begun since. */
async function findNeeded(sql: Sql, cutoff: Date, signal?: AbortSignal): Promise<() => Promise<Set<string>>> {
  const needed = new Set<string>();
  const tables = schemaTables().filter((table) => textColumns(table).length > 0);
  for (const table of tables.filter(({ name }) => !RECORDS_ONLY.includes(name))) {
    await searchOf(sql, table, needed, { sql: 'TRUE', params: [] }, signal)();
  }
  const ofLiveRuns = {
    sql: `EXISTS (SELECT 1 FROM "Run" WHERE "Run"."id" = "runId" AND (${MAY_GO_ON} OR "endedAt" >= ?))`,
    params: [cutoff],
  };
  const journal = tables.find(({ name }) => name === JOURNAL) as Table;
  const searchJournals = searchOf(sql, journal, needed, ofLiveRuns, signal);
  return () => searchJournals().then(() => needed);
}

/** Removes the files from before the cutoff that nothing needs, and resolves to their number. */
export async function removeFiles(sql: Sql, store: FileStore, cutoff: Date, signal?: AbortSignal): Promise<number> {
  let neededNow: Awaited<ReturnType<typeof findNeeded>> | undefined;
  let removed = 0;
  for await (const { rows } of walkFiles(sql)) {
    const old = rows.filter(({ createdAt }) => createdAt < cutoff.getTime());
    // Ids sort by time.
    if (old.length === 0) break;
    neededNow ??= await findNeeded(sql, cutoff, signal);
    for (const { id, workspaceId } of old) {
      signal?.throwIfAborted();
      if ((await neededNow()).has(id)) continue;
      // The bytes first: a row that a crash leaves is found by the next pass, and bytes with no row never would be.
      await store.remove(workspaceId, id);
      removed += (await sql.mutate('DELETE FROM "File" WHERE "id" = ? RETURNING "id"', [id])).length;
    }
    await nextTurn();
  }
  return removed;
}
