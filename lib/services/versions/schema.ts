import { z } from 'zod';
import { workflowFile } from '@/lib/graph/workflow';

export const publication = z.object({ version: z.int(), versionId: z.string() }).meta({ id: 'Publication' });

export const versionSummary = z
  .object({ id: z.string(), number: z.int(), createdAt: z.iso.datetime() })
  .meta({ id: 'VersionSummary' });

export const versionView = z
  .object({
    id: z.string(),
    workflowId: z.string(),
    number: z.int().nullable().describe('Null for the snapshot of a draft that a test run used.'),
    file: workflowFile,
  })
  .meta({ id: 'Version' });

export type Publication = z.infer<typeof publication>;
export type VersionSummary = z.infer<typeof versionSummary>;
export type VersionView = z.infer<typeof versionView>;
