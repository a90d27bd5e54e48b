/** What a caller may do. A member has those of a role, and an API key those of its scopes. */
export const RIGHTS = {
  read: 'See workflows, runs, conversations, knowledge and usage',
  run: 'Start, cancel and resume runs of published workflows, and upload files',
  approve: 'Decide approvals and answer conversations',
  edit: 'Change and test drafts, variables and knowledge',
  publish: 'Publish workflows and manage their channels',
  manage: 'Manage credentials, members, API keys, caps and settings, and read the audit log',
  own: 'Manage billing, and export or erase the workspace',
} as const;
export type Right = keyof typeof RIGHTS;

export const ALL_RIGHTS = Object.keys(RIGHTS) as Right[];

export const ROLES = ['owner', 'admin', 'editor', 'approver', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

export const RIGHTS_OF: Record<Role, readonly Right[]> = {
  owner: ALL_RIGHTS,
  admin: ['read', 'run', 'approve', 'edit', 'publish', 'manage'],
  editor: ['read', 'run', 'approve', 'edit', 'publish'],
  approver: ['read', 'approve'],
  viewer: ['read'],
};

export const holdsAll = (held: readonly Right[], wanted: readonly Right[]) =>
  wanted.every((right) => held.includes(right));
