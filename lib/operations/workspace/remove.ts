import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Platform } from '@/lib/platform';
import { stretchesOf, tenantTables } from './rows';

/** Removes a workspace's files, and its rows in every table but those `spared`. It may be cut short and done again. */
export async function removeData(platform: Platform, workspaceId: string, spared: string[], signal: AbortSignal) {
  const {
    database: { sql },
    files,
    settings,
  } = platform;
  for (const table of tenantTables().reverse()) {
    if (spared.includes(table.name)) continue;
    for await (const { sql: where, params } of stretchesOf(sql, table, workspaceId, signal)) {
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
