import { holdsAll, RIGHTS_OF, type Right, ROLES, type Role } from '@/lib/rights';

export const ROLE_WORDS: Record<Role, { label: string; about: string }> = {
  owner: { label: 'Owner', about: 'An owner can do everything, billing and erasing the workspace included.' },
  admin: { label: 'Admin', about: 'An admin is an editor who also manages members, credentials, keys and settings.' },
  editor: { label: 'Editor', about: 'An editor builds, runs and publishes workflows, and decides approvals.' },
  approver: { label: 'Approver', about: 'An approver sees workflows and runs, and decides approvals.' },
  viewer: { label: 'Viewer', about: 'A viewer sees workflows, runs and usage, and changes nothing.' },
};

/** The roles that someone with these rights can give, and take away. */
export const rolesWithin = (rights: readonly Right[]) => ROLES.filter((role) => holdsAll(rights, RIGHTS_OF[role]));
