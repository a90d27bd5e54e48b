import { MillraceError, notFound } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { CredentialType } from '@/lib/graph/credentials/types';
import { missingResources, type Problem, type Resource, wrongCredentials } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { scheduleProblems } from '@/lib/nodes/trigger/schedule/ticks';
import type { Store } from '../store';
import type { Variables } from '../variables';
import { LIVE_WORKFLOW } from '../workflows';

/** As a version stores it. */
interface Draft {
  file: string;
  revision: number;
}

export function checksFailed(problems: Problem[]): MillraceError {
  const [first, ...others] = problems.filter(({ blocking }) => blocking);
  const place = first?.node ? `Node "${first.node}": ` : '';
  const rest = others.length > 0 ? ` (${others.length} more to fix.)` : '';
  const message = `The workflow fails its checks. ${place}${first?.message}${rest}`;
  return new MillraceError('CHECKS_FAILED', message, { details: { problems } });
}

const MEMBERS_ADDRESS = '(SELECT "email" FROM "User" WHERE "User"."id" = "userId")';
const FILES_AT_ONCE = 500;

async function resourceNames(store: Store, variables: Variables, resources: Resource[]) {
  const wanted = (kind: Resource['kind']) => resources.flatMap((one) => (one.kind === kind ? one.name : []));
  async function listed(kind: Resource['kind'], table: string, column: string, where?: string, params?: string[]) {
    if (wanted(kind).length === 0) return [];
    return (await store.select<{ name: string }>(table, `${column} AS "name"`, where, params)).map(({ name }) => name);
  }
  const file = new Set<string>();
  for (const ids = wanted('file').filter((id) => /^\w+$/.test(id)); ids.length > 0; ) {
    const some = ids.splice(-FILES_AT_ONCE);
    for (const id of await listed('file', 'File', '"id"', `"id" IN (${some.map(() => '?')})`, some)) file.add(id);
  }
  const [workflows, credentials, { values }] = await Promise.all([
    store.select<{ id: string }>('Workflow', '"id"', '"publishedVersionId" IS NOT NULL AND "archivedAt" IS NULL'),
    store.select<{ name: string; type: CredentialType }>('Credential', '"name", "type"'),
    variables.current(),
  ]);
  return {
    workflow: new Set(workflows.map(({ id }) => id)),
    credential: new Set(credentials.map(({ name }) => name)),
    credentials,
    variable: values,
    program: new Set(store.programs),
    watched: new Set(await listed('watched', 'Workflow', '"id"', '"archivedAt" IS NULL')),
    store: new Set(await listed('store', 'KnowledgeStore', '"name"')),
    member: new Set(await listed('member', 'Membership', MEMBERS_ADDRESS)),
    file,
  };
}

/** All that the checks find in a file, with what it names in this workspace. */
export async function problemsOf(
  store: Store,
  variables: Variables,
  file: WorkflowFile,
  workflowId?: string,
): Promise<Problem[]> {
  const { problems, resources } = compile(file, catalogue);
  problems.push(...(await scheduleProblems(file)));
  if (resources.length > 0) {
    const names = await resourceNames(store, variables, resources);
    // A workflow that calls itself could otherwise never be published for the first time.
    if (workflowId) names.workflow.add(workflowId);
    const missing = missingResources(resources, ({ kind, name }) => names[kind].has(name));
    return [...problems, ...missing, ...wrongCredentials(resources, names.credentials)];
  }
  return problems;
}

/** The workflow's draft as it stands, or the part of it that `cut` leaves, if no problem blocks it. */
export async function checkedDraft(
  store: Store,
  variables: Variables,
  workflowId: string,
  cut = (file: WorkflowFile) => file,
): Promise<Draft> {
  const [draft] = await store.select<Draft>('Workflow', '"draft" AS "file", "revision"', LIVE_WORKFLOW, [workflowId]);
  if (!draft) throw notFound('workflow');

  const file = cut(JSON.parse(draft.file));
  const problems = await problemsOf(store, variables, file, workflowId);
  if (problems.some(({ blocking }) => blocking)) throw checksFailed(problems);
  return { ...draft, file: JSON.stringify(file) };
}
