import type { WorkflowFile } from '@/lib/graph/workflow';
import type { Sql } from '@/lib/platform/database';
import { digest } from './knowledge/editions';
import { insertInto } from './knowledge/statements';

/** Gives the id of the workspace's version of a workflow that Millrace brings along. Nobody can list, edit or call it. */
export async function builtInVersion(sql: Sql, workspaceId: string, key: string, given: WorkflowFile): Promise<string> {
  const file = JSON.stringify(given);
  const workflowId = `wf_${digest(`${key} ${workspaceId}`)}`;
  const id = `ver_${digest(`${workflowId} ${file}`)}`;
  if ((await sql.query('SELECT 1 FROM "Version" WHERE "id" = ?', [id])).length > 0) return id;

  const now = new Date();
  const { name, description } = given;
  const hidden = { archivedAt: now, builtIn: true };
  const common = { workspaceId, revision: 1, createdAt: now };
  const workflow = { id: workflowId, ...common, name, description, draft: file, updatedAt: now, ...hidden };
  await sql.transact([
    ...insertInto('Workflow', [workflow], 'ON CONFLICT DO NOTHING'),
    ...insertInto('Version', [{ id, ...common, workflowId, file }], 'ON CONFLICT DO NOTHING'),
  ]);
  return id;
}
