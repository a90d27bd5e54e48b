import { useMemo } from 'react';
import { toast } from '@/components/ui/toast';
import { excerpt, paste } from '@/lib/graph/editing/clipboard';
import { boundsOf, boxesOf, type Point } from '@/lib/graph/editing/geometry';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { checkLimits } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import { useView } from '../canvas/use-view';
import { useSession } from '../state/context';
import { selectedNodes } from '../state/store';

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
  const { store } = useSession();
  const view = useView();
  return useMemo(() => {
    function selected(): WorkflowFile | undefined {
      const state = store.getState();
      const ids = selectedNodes(state).map(({ id }) => id);
      return ids.length > 0 ? excerpt(state.file, ids) : undefined;
    }
    function insert(nodes: WorkflowFile, at: Point): void {
      const { file, edit, select } = store.getState();
      edit(() => paste(file, nodes, at, catalogue));
      const added = store
        .getState()
        .file.nodes.slice(file.nodes.length)
        .map(({ id }) => id);
      select(added);
      view.reveal(added);
    }
    return {
      copy: () => JSON.stringify(selected(), null, 2) as string | undefined,
      paste(text: string): void {
        const nodes = parse(text);
        if (nodes) insert(nodes, view.centre());
      },
      duplicate(): void {
        const nodes = selected();
        if (!nodes) return;
        const { x, y } = boundsOf([...boxesOf(nodes, catalogue).values()]);
        insert(nodes, { x, y });
      },
    };
  }, [store, view]);
}
