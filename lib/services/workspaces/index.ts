import { notFound } from '@/lib/errors';
import type { Database, Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { startOnDefaultPlan } from '../plans';
import type { Store } from '../store';
import { draftColumns } from '../workflows';
import { example } from './example';
import type { WorkspaceView } from './schema';

const select = { id: true, name: true };

export async function addEmptyWorkspace(tables: Writer, name: string, variablesRevision = 0): Promise<WorkspaceView> {
  const workspace = await tables.workspace.create({ data: { id: newId('ws'), name, variablesRevision }, select });
  await startOnDefaultPlan(tables, workspace.id);
  return workspace;
}

/** Adds a workspace with its published example, as part of the caller's transaction. */
export async function addWorkspace(tables: Writer, name: string): Promise<WorkspaceView> {
  const workspace = await addEmptyWorkspace(tables, name);
  const [workspaceId, workflowId, versionId] = [workspace.id, newId('wf'), newId('ver')];
  const columns = draftColumns(example);
  const { revision } = await tables.workflow.create({
    data: {
      id: workflowId,
      workspaceId,
      ...columns,
      publishedVersionId: versionId,
      publishedDigest: columns.draftDigest,
    },
  });
  await tables.version.create({
    data: { id: versionId, workspaceId, workflowId, number: 1, revision, file: columns.draft },
  });
  return workspace;
}

export function createWorkspaces({ unscoped }: Database) {
  return {
    create: (name: string): Promise<WorkspaceView> => unscoped.write((tables) => addWorkspace(tables, name)),

    list: (): Promise<WorkspaceView[]> =>
      unscoped.read(({ workspace }) => workspace.findMany({ select, orderBy: { id: 'asc' } })),
  };
}

export async function describeWorkspace(store: Store): Promise<WorkspaceView> {
  const [workspace] = await store.select<WorkspaceView>('Workspace', '"id", "name"');
  if (!workspace) throw notFound('workspace');
  return workspace;
}

export async function renameWorkspace(store: Store, name: string): Promise<WorkspaceView> {
  await store.write(({ workspace }) => workspace.updateMany({ data: { name } }));
  return describeWorkspace(store);
}
