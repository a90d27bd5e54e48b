import { z } from 'zod';
import { omission } from '@/lib/graph/secrets';
import { workflowFile } from '@/lib/graph/workflow';
import { importReport } from '@/lib/importers/format';

export const savedDraft = z
  .object({
    id: z.string(),
    revision: z.int().describe('Counts changes to the draft. A save may name it in If-Match.'),
    hasChanges: z
      .boolean()
      .describe('None is published, or the draft differs from it by more than positions and pinned outputs.'),
  })
  .meta({ id: 'SavedDraft' });

const workflowState = savedDraft.extend({
  publishedVersion: z.int().nullable(),
  updatedAt: z.iso.datetime(),
});

export const workflowSummary = workflowState
  .extend({ name: z.string(), description: z.string(), folder: z.string().nullable() })
  .meta({ id: 'WorkflowSummary' });

export const workflowView = workflowState.extend({ file: workflowFile }).meta({ id: 'Workflow' });

export const folderName = z.string().trim().min(1).max(100);

export const placing = z.strictObject({ folder: folderName.nullable().describe('Null is outside every folder.') });

export const folderRenaming = z.strictObject({
  from: folderName,
  to: folderName.nullable().describe('An existing folder takes its workflows in. Null leaves them in no folder.'),
});

export const exportView = z.object({ file: workflowFile, omitted: z.array(omission) }).meta({ id: 'Export' });

export const importView = z.object({ workflowId: z.string(), report: importReport }).meta({ id: 'Import' });

export type ExportView = z.infer<typeof exportView>;
export type ImportView = z.infer<typeof importView>;
export type SavedDraft = z.infer<typeof savedDraft>;
export type WorkflowSummary = z.infer<typeof workflowSummary>;
export type WorkflowView = z.infer<typeof workflowView>;
