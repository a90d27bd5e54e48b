import { MillraceError } from '@/lib/errors';
import { compile } from '@/lib/graph/compile';
import type { Problem } from '@/lib/graph/problems';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { filesAt, readWorkflowFile } from './files';
import { type Access, findWorkflow, type Server, serverAt } from './server';

export interface Local {
  path: string;
  file: WorkflowFile;
}

/** Prints every problem of every file, and gives the files if none blocks. A server also knows what they name. */
export async function checked(paths: string[], server: Server | undefined): Promise<Local[]> {
  const workflows = (await server?.workflows()) ?? [];
  async function problemsOf(file: WorkflowFile): Promise<Problem[]> {
    if (!server) return compile(file, catalogue).problems;
    const id = findWorkflow(workflows, file.name)?.id;
    return (await server.call<{ problems: Problem[] }>('POST', `/checks${id ? `?workflowId=${id}` : ''}`, file))
      .problems;
  }

  const all = filesAt(paths);
  if (all.length === 0) throw new MillraceError('NOT_FOUND', `There is no JSON file in ${paths.join(', ')}.`);
  const sound: Local[] = [];
  for (const path of all) {
    try {
      const file = readWorkflowFile(path);
      const problems = await problemsOf(file);
      for (const { blocking, code, node, message } of problems)
        console.error(`${path}: ${blocking ? 'error' : 'warning'} ${code}${node ? ` at "${node}"` : ''}: ${message}`);
      if (!problems.some(({ blocking }) => blocking)) sound.push({ path, file });
    } catch (error) {
      if (!(error instanceof MillraceError) || error.code !== 'DAMAGED_FILE') throw error;
      console.error(error.message);
    }
  }
  if (sound.length === all.length) return sound;
  throw new MillraceError(
    'CHECKS_FAILED',
    `Files that fail their checks: ${all.length - sound.length} of ${all.length}.`,
  );
}

export async function check(paths: string[], options: Access & { offline?: boolean }): Promise<void> {
  const server = options.url && !options.offline ? serverAt(options) : undefined;
  for (const { path } of await checked(paths, server)) console.log(`${path}: passes${server ? '' : ' offline'}`);
}
