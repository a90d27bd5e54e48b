import { INGESTION } from '@/lib/nodes/ingestion/definition';
import type { Sql } from '@/lib/platform/database';
import { digest } from '../editions';
import { insertInto } from '../statements';

const file = JSON.stringify(INGESTION);

/** Gives the id of the workspace's version of the built-in workflow, as this release has it. */
export async function ingestionVersion(sql: Sql, workspaceId: string): Promise<string> {
  const workflowId = `wf_${digest(`ingestion ${workspaceId}`)}`;
  const id = `ver_${digest(`${workflowId} ${file}`)}`;
  if ((await sql.query('SELECT 1 FROM "Version" WHERE "id" = ?', [id])).length > 0) return id;

  const now = new Date();
  const { name, description } = INGESTION;
  const hidden = { archivedAt: now, builtIn: true };
  const common = { workspaceId, revision: 1, createdAt: now };
  const workflow = { id: workflowId, ...common, name, description, draft: file, updatedAt: now, ...hidden };
  await sql.transact([
    ...insertInto('Workflow', [workflow], 'ON CONFLICT DO NOTHING'),
    ...insertInto('Version', [{ id, ...common, workflowId, file }], 'ON CONFLICT DO NOTHING'),
  ]);
  return id;
}
