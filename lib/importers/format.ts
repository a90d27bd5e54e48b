import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { Catalogue } from '@/lib/graph/node';
import type { WorkflowFile } from '@/lib/graph/workflow';
import type { JsonObject } from '@/lib/json';

export const importReport = z.object({
  source: z.string().describe('The tool that the file is from.'),
  unsupported: z
    .array(z.object({ node: z.string(), reason: z.string() }))
    .describe('Nodes that cannot run here as they are.'),
  remarks: z
    .array(z.object({ node: z.string().optional(), text: z.string() }))
    .describe('What behaves differently here, or is left to fill in.'),
  credentials: z.array(z.string()).describe('Those that were made of the secrets in the file.'),
});

export type ImportReport = z.infer<typeof importReport>;

/** What an import knows of the workspace. */
export interface Surroundings {
  catalogue: Catalogue;
  /** The config of an AI Model node. */
  defaultModel: JsonObject | null;
  /** The names that are taken. */
  credentials: ReadonlySet<string>;
}

export interface Converted extends Pick<ImportReport, 'unsupported' | 'remarks'> {
  file: WorkflowFile;
  /** By the names of the credentials that the file refers to. */
  secrets: Map<string, string>;
}

/** One tool's kind of workflow file. */
export interface Format {
  source: string;
  /** As in "The file is not …". */
  title: string;
  /** True for a damaged file of this kind too, so that `convert` can say what is wrong with it. */
  recognises(document: unknown): boolean;
  convert(document: unknown, surroundings: Surroundings): Converted;
}

export function damaged(cause: string, field?: string): MillraceError {
  return new MillraceError('DAMAGED_FILE', cause, { details: { field } });
}

/** Fails with the first place at which the document is not of this shape. */
export function shaped<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(document);
  if (!error) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  const field = z.core.toDotPath(path);
  throw damaged(`At ${field}: ${message}. Export the file again.`, field);
}
