import { mayDecide } from '@/lib/engine/deciders';
import type { ApprovalView } from '@/lib/services/approvals/schema';
import { useMe } from '../accounts/use-me';

export function useMayDecide(): (approval: ApprovalView) => boolean {
  const me = useMe();
  return ({ assignees }) => me !== undefined && mayDecide(assignees, me);
}
