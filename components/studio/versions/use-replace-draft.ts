import { toast } from '@/components/ui/toast';
import { hasFlow, isAgent } from '@/lib/graph/editing/agent';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { useSession } from '../state/context';

/** Replaces the whole draft in one edit, shows the result, and offers the way back. */
export function useReplaceDraft() {
  const { store, view } = useSession();
  function replace(change: (file: WorkflowFile) => WorkflowFile): void {
    const { edit, select } = store.getState();
    select([]);
    edit(change);
    if (isAgent(store.getState().file)) {
      store.setState({ agentTab: hasFlow(store.getState().file) ? 'flow' : 'configuration' });
    }
    view.fit();
  }
  return (change: (file: WorkflowFile) => WorkflowFile, message: string) => {
    const before = store.getState().file;
    replace(change);
    // Another edit, not a step back, since the last step may be a different one by then.
    toast.success(message, { label: 'Undo', run: () => replace(() => before) });
  };
}
