import { notFound } from '@/lib/errors';
import type { Writer } from '@/lib/platform/database';

/** Whoever adds a version first takes the lock on its workflow's row, by an update that changes nothing. */
export async function lockWorkflow({ workflow }: Writer, id: string): Promise<void> {
  const live = await workflow.findFirst({ where: { id, archivedAt: null }, select: { updatedAt: true } });
  if (!live) throw notFound('workflow');
  await workflow.updateMany({ where: { id }, data: live });
}
