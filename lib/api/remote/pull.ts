import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MillraceError } from '@/lib/errors';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { WorkflowView } from '@/lib/services/workflows/schema';
import { exported } from '@/lib/services/workflows/transfer';
import { digestOf, filesAt, markSeen, onDisk, readWorkflowFile, seenIn, textOf } from './files';
import { type Access, needWorkflow, serverAt } from './server';

/** The folder's workflow files by the names in them. Other files are none of its business. */
function pathsByName(folder: string): Map<string, string> {
  return new Map(
    filesAt([folder]).flatMap((path) => {
      try {
        return [[readWorkflowFile(path).name, path] as const];
      } catch {
        return [];
      }
    }),
  );
}

function newPath(folder: string, name: string): string {
  const stem =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'workflow';
  for (let count = 1; ; count++) {
    const path = join(folder, `${stem}${count > 1 ? `-${count}` : ''}.json`);
    if (!existsSync(onDisk(path))) return path;
  }
}

/** Fails if the file was edited since it was last pulled or pushed, and the server lacks that edit. */
function refuseToOverwrite(path: string, seen: string | undefined, pulled: WorkflowFile): void {
  if (!seen || !existsSync(onDisk(path))) return;
  if ([seen, digestOf(pulled)].includes(digestOf(readWorkflowFile(path)))) return;
  const message = `${path}: It has changes that were not pushed. Pull into another folder to compare, or use --force.`;
  throw new MillraceError('REVISION_MISMATCH', message);
}

export async function pull(
  wanted: string[],
  { dir, force, ...access }: Access & { dir: string; force?: boolean },
): Promise<void> {
  const server = serverAt(access);
  const workflows = await server.workflows();
  const chosen = wanted.length > 0 ? wanted.map((one) => needWorkflow(workflows, one)) : workflows;
  // Two of one name would share a file.
  for (const { name } of chosen) needWorkflow(chosen, name);
  mkdirSync(onDisk(dir), { recursive: true });
  const paths = pathsByName(dir);
  for (const { id } of chosen) {
    const { file: draft, revision } = await server.call<WorkflowView>('GET', `/workflows/${id}`);
    const { file, omitted } = exported(draft);
    const path = paths.get(file.name) ?? newPath(dir, file.name);
    if (!force) refuseToOverwrite(path, seenIn(dir)[id]?.digest, file);
    writeFileSync(onDisk(path), textOf(file));
    markSeen(dir, id, revision, file);
    console.log(`${path}: pulled ${id}`);
    for (const { kind, node, place } of omitted)
      if (kind === 'secret')
        console.error(`${path}: a secret in "${node}" (${place}) was left out. Move it to Credentials.`);
  }
}
