import { useMemo } from 'react';
import { toast } from '@/components/ui/toast';
import { excerpt, paste } from '@/lib/graph/editing/clipboard';
import { boundsOf, type Point } from '@/lib/graph/editing/geometry';
import { allBoxes, noteKey } from '@/lib/graph/editing/notes';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { checkLimits } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { useSession } from '../state/context';
import { placed } from '../state/placing';

function parse(text: string): WorkflowFile | undefined {
  try {
    const value: unknown = JSON.parse(text);
    checkLimits(value);
    return workflowFile.parse(value);
  } catch {
    toast.error('The clipboard holds no nodes. Copy some from a workflow, or copy a whole workflow file.');
  }
}

/** Nodes travel as the text of a workflow file, so they can be pasted in another tab, or into a message. */
export function useClipboard() {
  const { store, view } = useSession();
  return useMemo(() => {
    function selected(): WorkflowFile | undefined {
      const { file, selection } = store.getState();
      const part = excerpt(file, selection);
      return part.nodes.length > 0 || part.notes ? part : undefined;
    }
    function insert(nodes: WorkflowFile, at: Point): void {
      const { file, edit, select } = store.getState();
      edit(() => paste(file, nodes, at, catalogue));
      const after = store.getState().file;
      const added = [
        ...after.nodes.slice(file.nodes.length).map(({ id }) => id),
        ...(after.notes ?? []).slice(file.notes?.length).map(noteKey),
      ];
      select(added);
      view.reveal(added);
    }
    return {
      copy: () => JSON.stringify(selected(), null, 2) as string | undefined,
      paste(text: string, at = view.centre()): void {
        const nodes = parse(text);
        if (nodes)
          placed(nodes).then(
            (file) => insert(file, at),
            (error: Error) => toast.error(error.message),
          );
      },
      duplicate(): void {
        const nodes = selected();
        if (!nodes) return;
        const { x, y } = boundsOf([...allBoxes(nodes, catalogue).values()]);
        insert(nodes, { x, y });
      },
    };
  }, [store, view]);
}

export type Clipboard = ReturnType<typeof useClipboard>;
