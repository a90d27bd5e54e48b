import { setImmediate } from 'node:timers/promises';
import { MillraceError, notFound } from '@/lib/errors';
import { LIMITS } from '@/lib/limits';
import type { Database, Writer } from '@/lib/platform/database';
import { newId } from '@/lib/platform/ids';
import { RIGHTS_OF } from '@/lib/rights';
import type { AccountView } from '../accounts/schema';
import { byPerson, recordIn } from '../audit/record';
import { limitUntilPaid } from '../billing/starter';
import type { Variables } from '../variables';
import { type createWorkflows, draftColumns } from '../workflows';
import { exported } from '../workflows/transfer';
import { addEmptyWorkspace, addWorkspace } from './index';
import type { NewWorkspace, WorkspaceView } from './schema';

interface Original {
  workflows: ReturnType<typeof createWorkflows>;
  variables: Variables;
  policy: { inForce(): Promise<unknown> };
}

const WORKFLOW_ID = /wf_[\da-z]{27}/g;

/** Copies stay unpublished, so that no schedule or mailbox of the original fires twice. */
async function copyDrafts({ workflows }: Original) {
  const originals = await workflows.list();
  const ids = new Map(originals.map(({ id }) => [id, newId('wf')]));
  const copies = [];
  for (const { id, folder } of originals.reverse()) {
    const { file } = exported((await workflows.get(id)).file);
    // An id is unique as text, and may stand in a field, a tool or an expression.
    const text = JSON.stringify(file).replace(WORKFLOW_ID, (named) => ids.get(named) ?? named);
    copies.push({ id: ids.get(id) as string, folder, ...draftColumns(JSON.parse(text)) });
    await setImmediate();
  }
  return copies;
}

/** Reads now, and gives the writes that make the new workspace. */
async function prepareCopy(original: Original, { name, withVariables }: NewWorkspace) {
  const drafts = await copyDrafts(original);
  const variables = withVariables ? await original.variables.list() : [];
  return async (tables: Writer): Promise<WorkspaceView> => {
    const { id: workspaceId } = await addEmptyWorkspace(tables, name, variables.length);
    await tables.workflow.createMany({ data: drafts.map((draft) => ({ workspaceId, ...draft })) });
    await tables.variableRevision.createMany({
      data: variables.map(({ name, type, value }, index) => ({
        workspaceId,
        name,
        type,
        revision: index + 1,
        value: JSON.stringify(value),
        bytes: Buffer.byteLength(JSON.stringify(value)),
      })),
    });
    return { id: workspaceId, name };
  };
}

function checkMayFound({ canCreateWorkspaces, workspaces }: AccountView, copyOf: string | undefined): void {
  if (!canCreateWorkspaces)
    throw new MillraceError('FORBIDDEN', 'While sign-up is closed, only the owner of a workspace can make another.');
  if (workspaces.filter(({ role }) => role === 'owner').length >= LIMITS.workspacesPerOwner) {
    const message = `One person can own ${LIMITS.workspacesPerOwner} workspaces. Hand one over or erase one first.`;
    throw new MillraceError('TOO_MANY_WORKSPACES', message);
  }
  if (copyOf === undefined) return;
  const source = workspaces.find(({ id }) => id === copyOf);
  if (!source) throw notFound('workspace');
  if (!RIGHTS_OF[source.role].includes('edit'))
    throw new MillraceError('FORBIDDEN', 'To copy a workspace, you need the right "edit" in it.');
}

/** Makes a workspace that a person owns: all of it, or none. */
export function createFounding({ unscoped }: Database, open: (id: string) => Original) {
  return async (owner: AccountView, wish: NewWorkspace): Promise<WorkspaceView> => {
    const { name, copyOf } = wish;
    checkMayFound(owner, copyOf);
    // A new workspace must be no way around a suspension.
    const involved = owner.workspaces.filter(({ id, role }) => role === 'owner' || id === copyOf);
    if (!owner.isOperator) for (const { id } of involved) await open(id).policy.inForce();
    const add = copyOf ? await prepareCopy(open(copyOf), wish) : (tables: Writer) => addWorkspace(tables, name);
    return unscoped.write(async (tables) => {
      const workspace = await add(tables);
      const { id } = workspace;
      await tables.membership.create({ data: { workspaceId: id, userId: owner.id, role: 'owner' } });
      await limitUntilPaid(tables, id, owner.id);
      const deed = { ...byPerson(owner), action: 'POST /workspaces', summary: 'Create a workspace' };
      await recordIn(tables, [null, id], { ...deed, target: id, targetName: name, details: { copyOf } });
      // The original's members learn that it was copied, but not another client's name.
      if (copyOf) await recordIn(tables, [copyOf], { ...deed, action: 'copy', summary: 'Copy the workspace' });
      return workspace;
    });
  };
}
