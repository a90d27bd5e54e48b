import { dirname } from 'node:path';
import { MillraceError } from '@/lib/errors';
import type { Publication } from '@/lib/services/versions/schema';
import type { SavedDraft, WorkflowSummary, WorkflowView } from '@/lib/services/workflows/schema';
import { exported } from '@/lib/services/workflows/transfer';
import { checked, type Local } from './check';
import { markSeen, seenIn, textOf } from './files';
import { type Access, findWorkflow, type Server, serverAt } from './server';

type Save = () => Promise<{ id: string; revision: number; outcome: string }>;

/** Fails if saving the file would lose something that only the server has. */
async function plan(
  server: Server,
  { path, file }: Local,
  target: WorkflowSummary | undefined,
  force: boolean,
): Promise<Save> {
  if (!target)
    return async () => ({ ...(await server.call<SavedDraft>('POST', '/workflows', file)), outcome: 'created' });

  const { id, revision, hasChanges, file: draft } = await server.call<WorkflowView>('GET', `/workflows/${target.id}`);
  const pulled = exported(draft);
  if ([draft, pulled.file].some((known) => textOf(known) === textOf(file)))
    return async () => ({ id, revision, outcome: 'unchanged' });

  const refuse = (reason: string) => new MillraceError('REVISION_MISMATCH', `${path}: ${reason}, or use --force.`);
  if (!force && hasChanges && seenIn(dirname(path))[id]?.revision !== revision)
    throw refuse("The server's draft has unpublished changes that this folder has not seen. Pull them first");
  const kept = new Set(exported(file).omitted.map(({ node, place }) => `${node} ${place}`));
  const lost = pulled.omitted.find(({ kind, node, place }) => kind === 'secret' && !kept.has(`${node} ${place}`));
  if (!force && lost)
    throw refuse(
      `The server's draft has a secret in "${lost.node}" (${lost.place}) that the file lacks. Move it to Credentials`,
    );
  const headers = { 'if-match': String(revision) };
  return async () => ({
    ...(await server.call<SavedDraft>('PUT', `/workflows/${id}`, file, headers)),
    outcome: 'updated',
  });
}

/** Saves the files as drafts, once all have passed their checks and none conflicts. */
export async function* pushed(paths: string[], server: Server, force = false) {
  const locals = await checked(paths, server);
  const workflows = await server.workflows();
  const saves = new Map<Local, Save>();
  for (const local of locals) {
    const twin = locals.find(({ file }) => file.name === local.file.name);
    if (twin !== local)
      throw new MillraceError('INVALID_REQUEST', `${twin?.path} and ${local.path} name the same workflow. Rename one.`);
    saves.set(local, await plan(server, local, findWorkflow(workflows, local.file.name), force));
  }
  for (const [{ path, file }, save] of saves) {
    const { id, revision, outcome } = await save();
    markSeen(dirname(path), id, revision, file);
    yield { path, id, outcome };
  }
}

export async function push(paths: string[], options: Access & { force?: boolean; publish?: boolean; note?: string }) {
  const server = serverAt(options);
  for await (const { path, id, outcome } of pushed(paths, server, options.force)) {
    console.log(`${path}: ${outcome} ${id}`);
    if (!options.publish) continue;
    const { version } = await server.call<Publication>('POST', `/workflows/${id}/publish`, { note: options.note });
    console.log(`${path}: version ${version} is live`);
  }
}
