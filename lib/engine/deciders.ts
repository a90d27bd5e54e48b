export interface Decider {
  /** Null for an API key or a Slack link. */
  user: { id: string; email: string } | null;
  /** Anyone can type another's address into a sign-up form, so until then an address names nobody. */
  emailConfirmed?: boolean | undefined;
  role: string | null;
  rights: readonly string[];
}

export const isAssigned = (assignees: string[], { user, role, emailConfirmed }: Omit<Decider, 'rights'>) =>
  assignees.some((name) => name === role || name === user?.id || (emailConfirmed && name === user?.email));

/** A member's id, by which Copilot names whoever asked it, says nothing to a reader. */
export const describeAssignees = (assignees: string[]) =>
  assignees.map((name) => (/^user_\w+$/.test(name) ? 'one member' : name)).join(', ');

/** For someone who may approve, but not this. */
export function whyNotTheirs(assignees: string[], { user }: Pick<Decider, 'user'>): string {
  return user && assignees.includes(user.email)
    ? `This is assigned to ${user.email}, which is not yet confirmed to be your address. An admin can confirm it under Members.`
    : `This is assigned to ${describeAssignees(assignees)}. Only they, an admin or an owner can decide it.`;
}

/** Those who manage the workspace can always decide, so that no run waits for someone who has left. */
export function mayDecide(assignees: string[], decider: Decider): boolean {
  const { rights } = decider;
  return (
    rights.includes('approve') &&
    (assignees.length === 0 || rights.includes('manage') || isAssigned(assignees, decider))
  );
}
