import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';

/** The layout engine is fetched on first use, which for a workflow that was drawn by hand may be never. */
export const loadLayout = () =>
  import('@/lib/graph/layout').catch((cause) => {
    throw new Error('The layout could not be loaded. Check your connection, and try again.', { cause });
  });

/** The same file, in which every node has a position. */
export async function placed(file: WorkflowFile): Promise<WorkflowFile> {
  return file.nodes.every(({ position }) => position) ? file : (await loadLayout()).layOutMissing(file, catalogue);
}
