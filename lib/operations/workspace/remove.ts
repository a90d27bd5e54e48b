import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Platform } from '@/lib/platform';
import { stretchesOf, tenantTables } from './rows';

/** The policy keeps stragglers from reaching out, and the credentials that are left open the vector services. */
const KEPT_TO_THE_LAST = ['WorkspacePolicy', 'Credential'];

/** Removes a workspace's files and rows. It may be cut short and done again, and the last pass leaves nothing. */
export async function removeData(platform: Platform, workspaceId: string, isLast: boolean, signal: AbortSignal) {
  const {
    database: { sql },
    files,
    settings,
  } = platform;
  for (const table of tenantTables().reverse()) {
    if (!isLast && KEPT_TO_THE_LAST.includes(table.name)) continue;
    for await (const { sql: where, params } of stretchesOf(sql, table, { workspaceId, thorough: isLast, signal })) {
      // The row goes last, since nothing else says that the file is there.
      if (table.name === 'File') {
        const stored = await sql.query<{ id: string }>(`SELECT "id" FROM "File" WHERE ${where}`, params);
        for (const { id } of stored) await files.remove(workspaceId, id);
      }
      await sql.transact([{ sql: `DELETE FROM "${table.name}" WHERE ${where}`, params }]);
    }
  }
  await rm(join(settings.dataDir, 'files', workspaceId), { recursive: true, force: true });
}
