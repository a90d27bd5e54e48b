export interface Decider {
  /** Null for an API key or a Slack link. */
  user: { email: string } | null;
  role: string | null;
  rights: readonly string[];
}

export const isAssigned = (assignees: string[], { user, role }: Omit<Decider, 'rights'>) =>
  assignees.some((assignee) => assignee === user?.email || assignee === role);

/** Those who manage the workspace can always decide, so that no run waits for someone who has left. */
export function mayDecide(assignees: string[], decider: Decider): boolean {
  const { rights } = decider;
  return (
    rights.includes('approve') &&
    (assignees.length === 0 || rights.includes('manage') || isAssigned(assignees, decider))
  );
}
