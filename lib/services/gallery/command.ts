import { MillraceError } from '@/lib/errors';
import type { Servers } from '@/lib/gallery/demos/parts';
import { describeSeeding } from '@/lib/gallery/seeded';
import type { Services } from '..';

async function onlyWorkspace({ workspaces }: Services): Promise<string> {
  const all = await workspaces.list();
  if (all.length <= 1) return (all[0] ?? (await workspaces.create('My workspace'))).id;
  const choices = all.map(({ id, name }) => `\n${id}\t${name}`).join('');
  const message = `There are ${all.length} workspaces. Add the id of one to the command:${choices}`;
  throw new MillraceError('INVALID_REQUEST', message);
}

/** Fills the named workspace, or else the only one, and gives the lines to print. */
export async function seedCommand(services: Services, workspaceId: string | undefined, servers: Servers) {
  const workspace = services.workspace(workspaceId ?? (await onlyWorkspace(services)));
  const { id, name } = await workspace.describe();
  const seeded = await workspace.seedDemos(servers);
  return `Workspace: ${name} (${id})\nFolder: ${seeded.folder}\n${describeSeeding(seeded)}`;
}
