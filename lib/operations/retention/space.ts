import type { Sql } from '@/lib/platform/database';
import { paced } from './pace';

const PAGES_AT_ONCE = 128;
// Its argument cannot do the counting: the driver steps a statement once, and a step frees one page.
const RELEASE = Array.from({ length: PAGES_AT_ONCE }, () => ({ sql: 'PRAGMA incremental_vacuum(1)', params: [] }));
const FREE_PAGES =
  'SELECT "freelist_count" AS "count" FROM pragma_freelist_count, pragma_auto_vacuum WHERE "auto_vacuum" = 2';

async function* releases(sql: Sql): AsyncGenerator<void> {
  for (;;) {
    const [free] = await sql.query<{ count: number }>(FREE_PAGES, []);
    if (!free || free.count < PAGES_AT_ONCE) return;
    yield await sql.transact(RELEASE);
  }
}

/**
 * Hands a SQLite file's free pages back to the file system, a few at a time. Each costs a search of those that are
 * left, so call it often while deleting much.
 */
export async function shrinkFile(sql: Sql, signal?: AbortSignal): Promise<void> {
  for await (const _ of paced(releases(sql), signal));
}
