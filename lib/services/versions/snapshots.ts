import type { WorkflowFile } from '@/lib/graph/workflow';
import { newId } from '@/lib/platform/ids';
import type { Store } from '../store';
import type { Variables } from '../variables';
import { checkedDraft } from './checks';
import { lockWorkflow } from './lock';

/**
 * What a test run uses: the draft, checked as for publishing, in a version with no number. With `change`, it is
 * what that makes of the draft.
 */
export async function snapshotDraft(
  store: Store,
  variables: Variables,
  workflowId: string,
  change?: (file: WorkflowFile) => WorkflowFile,
): Promise<string> {
  const draft = await checkedDraft(store, variables, workflowId, change);
  // Most tests are of a draft that was tested before, and need no write.
  const same = '"workflowId" = ? AND "number" IS NULL AND "revision" = ? AND "file" = ?';
  const [known] = await store.select<{ id: string }>('Version', '"id"', same, [workflowId, draft.revision, draft.file]);
  if (known) return known.id;
  const { id } = await store.write(async (tables) => {
    await lockWorkflow(tables, workflowId);
    const where = { ...draft, workspaceId: store.workspaceId, workflowId, number: null };
    const select = { id: true };
    const existing = await tables.version.findFirst({ where, select });
    return existing ?? tables.version.create({ data: { ...where, id: newId('ver') }, select });
  });
  return id;
}
