import type { WorkflowFile } from '@/lib/graph/workflow';

interface Unsaved {
  file: WorkflowFile;
  /** The revision that the edits were made on. */
  revision: number;
  unanswered: WorkflowFile[];
}

const keyOf = (workflowId: string) => `millrace.unsaved.${workflowId}`;

/** Holds edits in this tab while the editor is closed, in case the last save does not arrive. */
export function keepUnsaved(workflowId: string, unsaved: Unsaved): void {
  try {
    sessionStorage.setItem(keyOf(workflowId), JSON.stringify(unsaved));
  } catch {
    // The storage is full. The save that follows must still be tried.
  }
}

export function takeUnsaved(workflowId: string): Unsaved | undefined {
  const text = sessionStorage.getItem(keyOf(workflowId));
  sessionStorage.removeItem(keyOf(workflowId));
  return text ? JSON.parse(text) : undefined;
}
