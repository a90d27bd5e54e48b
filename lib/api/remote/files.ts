import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MillraceError } from '@/lib/errors';
import { type WorkflowFile, workflowFile } from '@/lib/graph/workflow';
import { readJson } from '@/lib/importers/json';
import { readOwnFile } from '@/lib/importers/millrace';

/** Beside the files: each workflow's revision, and its file's digest, when it was last pulled or pushed from there. */
const SEEN = '.millrace-seen.json';

/** npm runs a script in the package's folder, and says where it was called. */
export const onDisk = (path: string) => resolve(process.env.INIT_CWD ?? '', path);

/** A folder stands for the JSON files in it. */
export function filesAt(paths: string[]): string[] {
  return paths.flatMap((path) =>
    statSync(onDisk(path)).isDirectory()
      ? readdirSync(onDisk(path))
          .filter((name) => /^[^.].*\.json$/.test(name))
          .sort()
          .map((name) => join(path, name))
      : [path],
  );
}

export function readWorkflowFile(path: string): WorkflowFile {
  try {
    return readOwnFile(readJson(readFileSync(onDisk(path))));
  } catch (error) {
    throw error instanceof MillraceError ? new MillraceError('DAMAGED_FILE', `${path}: ${error.message}`) : error;
  }
}

/** The same text for the same workflow, whatever wrote it. The order inside a config can matter, and is kept. */
export const textOf = (file: WorkflowFile) => `${JSON.stringify(workflowFile.parse(file), null, 2)}\n`;

export const digestOf = (file: WorkflowFile) => hash('sha256', textOf(file));

type Seen = Record<string, { revision: number; digest: string }>;

export function seenIn(folder: string): Seen {
  const path = join(onDisk(folder), SEEN);
  return existsSync(path) ? (readJson(readFileSync(path)) as Seen) : {};
}

export function markSeen(folder: string, id: string, revision: number, file: WorkflowFile): void {
  const seen: Seen = { ...seenIn(folder), [id]: { revision, digest: digestOf(file) } };
  writeFileSync(join(onDisk(folder), SEEN), `${JSON.stringify(seen, null, 2)}\n`);
}
