import { z } from 'zod';
import { type CredentialType, describeWrongType, isOneOf, TEXT_CREDENTIALS } from './credentials/types';
import { EFFORT, Effort } from './effort';

export const problem = z.object({
  code: z.string(),
  node: z.string().optional(),
  field: z.string().optional(),
  message: z.string(),
  blocking: z.boolean().describe('Whether it stops the workflow from being published or tested.'),
});

export type Problem = z.infer<typeof problem>;

/** A problem before it is pinned to a node. It blocks unless it says otherwise. */
export type Finding = Omit<Problem, 'node' | 'blocking'> & { blocking?: boolean };

/** Something of the workspace's that a node names. */
export interface Resource {
  /** A `workflow` is called, and so must be published. One that is `watched` need only exist. */
  kind: 'workflow' | 'watched' | 'variable' | 'credential' | 'program' | 'store' | 'file' | 'member';
  name: string;
  node: string;
  field: string;
  /** Of a `field.credential`. Without it, a credential stands in a template. */
  credentialTypes?: readonly CredentialType[];
  /** The node makes it if it is not there. */
  made?: boolean;
}

/** What the checks have found so far. */
export class Report {
  readonly resources: Resource[] = [];
  // A carrier is checked once for each node that it serves, so the same problem may come up again.
  private readonly found = new Map<string, Problem>();

  constructor(readonly effort = new Effort()) {}

  add(node: string | undefined, finding: Finding): void {
    const key = `${node} ${finding.message}`;
    if (this.found.has(key)) return;
    this.effort.spend(EFFORT.problem + key.length * EFFORT.character);
    this.found.set(key, { blocking: true, ...finding, node });
  }

  get problems(): Problem[] {
    return [...this.found.values()];
  }
}

const MISSING: Record<Resource['kind'], (name: string) => string> = {
  workflow: (name) =>
    `There is no published workflow "${name}" in this workspace. Choose another, or publish it first.`,
  watched: (name) => `There is no workflow "${name}" in this workspace, so it starts nothing. Choose another.`,
  store: (name) => `There is no store named "${name}" in this workspace. Make it under Knowledge, or check the name.`,
  file: () => 'This file is not in this workspace. Upload it again.',
  member: (name) => `No member of this workspace has the address ${name}. Invite them, or check the address.`,
  variable: (name) => `There is no variable ${name} in this workspace. Add it under Variables.`,
  credential: (name) => `There is no credential ${name} in this workspace. Add it under Credentials.`,
  program: () =>
    'This server has no browser. The operator installs Chromium (apt-get install chromium), or names one with MILLRACE_CHROMIUM, and starts Millrace again.',
};

/** Any run may yet make a store, and a person may yet join. A trigger that watches nothing harms no other. */
const WARNED_OF = new Set<Resource['kind']>(['store', 'member', 'watched']);

export function describeMissing(kind: Resource['kind'], name: string): string {
  return MISSING[kind](name);
}

export function missingResources(resources: Resource[], exists: (resource: Resource) => boolean): Problem[] {
  const report = new Report();
  const made = new Set(resources.flatMap(({ kind, name, made }) => (made ? `${kind} ${name}` : [])));
  for (const { kind, name, node, field } of resources.filter((resource) => !exists(resource))) {
    if (made.has(`${kind} ${name}`)) continue;
    const message = describeMissing(kind, name);
    report.add(node, { code: 'UNKNOWN_RESOURCE', field, message, blocking: !WARNED_OF.has(kind) });
  }
  return report.problems;
}

export function wrongCredentials(resources: Resource[], stored: { name: string; type: CredentialType }[]): Problem[] {
  const report = new Report();
  const types = new Map(stored.map(({ name, type }) => [name, type]));
  for (const { kind, name, node, field, credentialTypes: wanted = TEXT_CREDENTIALS } of resources) {
    const type = kind === 'credential' && types.get(name);
    if (type && !isOneOf(wanted, type))
      report.add(node, { code: 'WRONG_CREDENTIAL_TYPE', field, message: describeWrongType(name, type, wanted) });
  }
  return report.problems;
}
