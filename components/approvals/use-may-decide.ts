import { mayDecide } from '@/lib/engine/deciders';
import type { MeView } from '@/lib/services/accounts/schema';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { useApi } from '../api/queries';

export function useMayDecide(): (approval: ApprovalView) => boolean {
  const me = useApi<MeView>('/me').data;
  return ({ assignees }) => me !== undefined && mayDecide(assignees, me);
}
