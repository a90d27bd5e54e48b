import { z } from 'zod';
import { MillraceError } from '@/lib/errors';
import type { Catalogue } from '@/lib/graph/node';
import type { WorkflowFile } from '@/lib/graph/workflow';

export const importReport = z.object({
  unsupported: z
    .array(z.object({ node: z.string(), reason: z.string() }))
    .describe('Nodes that cannot run here as they are.'),
});

export interface Imported {
  file: WorkflowFile;
  report: z.infer<typeof importReport>;
}

/** One tool's kind of workflow file. */
export interface Format {
  /** As in "The file is not …". */
  title: string;
  /** True for a damaged file of this kind too, so that `convert` can say what is wrong with it. */
  recognises(document: unknown): boolean;
  convert(document: unknown, catalogue: Catalogue): Imported;
}

export function damaged(cause: string, field?: string): MillraceError {
  return new MillraceError('DAMAGED_FILE', cause, { details: { field } });
}
