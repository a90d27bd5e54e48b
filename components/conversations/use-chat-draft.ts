import type { WorkflowView } from '@/lib/services/workflows/schema';
import { useCan } from '../accounts/use-can';
import { api } from '../api/client';
import { useAction, useApi, useRefresh } from '../api/queries';
import { toast } from '../ui/toast';

/** The draft, for the Publish page to change its Web Chat. */
export function useChatDraft(workflowId: string) {
  const path = `/workflows/${workflowId}`;
  const workflow = useApi<WorkflowView>(path).data;
  const refresh = useRefresh();
  // Publishing from here must not take someone's unfinished work along.
  const publishes = useCan('publish') && !workflow?.hasChanges;
  const save = useAction(async ({ file, revision }: WorkflowView) => {
    try {
      await api.put(path, file, { headers: { 'if-match': `${revision}` } });
      if (publishes) await api.post(`${path}/publish`);
    } finally {
      await refresh(path);
    }
    toast.success(
      publishes ? 'The changes are live.' : 'Saved to the draft. The changes go live when it is published.',
    );
  });
  return { workflow, publishes, save };
}
