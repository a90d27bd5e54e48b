import type { Writer } from '@/lib/platform/database';
import type { WorkspaceView } from '../workspaces/schema';

/** The workspace that a seeding made while there was no account. One that has an API key is someone's already. */
export async function seededForFirstAccount(tables: Writer): Promise<WorkspaceView | undefined> {
  const demo = await tables.workflow.findFirst({ where: { demo: { not: null } }, select: { workspaceId: true } });
  if (!demo || (await tables.apiKey.count({ where: demo })) > 0) return undefined;
  return tables.workspace.findUniqueOrThrow({ where: { id: demo.workspaceId }, select: { id: true, name: true } });
}
