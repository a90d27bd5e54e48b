import { z } from 'zod';
import { workflowFile } from '@/lib/graph/workflow';

export const savedDraft = z
  .object({
    id: z.string(),
    revision: z.int().describe('Counts changes to the draft. A save may name it in If-Match.'),
  })
  .meta({ id: 'SavedDraft' });

const workflowState = savedDraft.extend({
  publishedVersion: z.int().nullable(),
  hasChanges: z.boolean().describe('The draft differs from the published version, or none is published.'),
  updatedAt: z.iso.datetime(),
});

export const workflowSummary = workflowState
  .extend({ name: z.string(), description: z.string() })
  .meta({ id: 'WorkflowSummary' });

export const workflowView = workflowState.extend({ file: workflowFile }).meta({ id: 'Workflow' });

export type SavedDraft = z.infer<typeof savedDraft>;
export type WorkflowSummary = z.infer<typeof workflowSummary>;
export type WorkflowView = z.infer<typeof workflowView>;
