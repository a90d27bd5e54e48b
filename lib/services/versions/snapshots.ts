import { leadingTo } from '@/lib/graph/leading-to';
import { newId } from '@/lib/platform/ids';
import type { Store } from '../store';
import type { Variables } from '../variables';
import { checkedDraft } from './checks';
import { lockWorkflow } from './lock';

/**
 * What a test run uses: the draft, checked as for publishing, in a version with no number. With `until`, it is only
 * the part that leads to that node, so that the rest may still be unfinished.
 */
export async function snapshotDraft(
  store: Store,
  variables: Variables,
  workflowId: string,
  until?: string,
): Promise<string> {
  const draft = await checkedDraft(store, variables, workflowId, (file) =>
    until === undefined ? file : leadingTo(file, until),
  );
  const { id } = await store.write(async (tables) => {
    await lockWorkflow(tables, workflowId);
    const where = { ...draft, workspaceId: store.workspaceId, workflowId, number: null };
    const select = { id: true };
    const existing = await tables.version.findFirst({ where, select });
    return existing ?? tables.version.create({ data: { ...where, id: newId('ver') }, select });
  });
  return id;
}
