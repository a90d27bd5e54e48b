import { z } from 'zod';
import { workflowFile } from '@/lib/graph/workflow';

const note = z.string().trim().max(2000).describe('What changed, and why.');

export const publishing = z.strictObject({ note: note.optional() });

export const annotating = z.strictObject({ note });

export const publication = z.object({ version: z.int(), versionId: z.string() }).meta({ id: 'Publication' });

export const versionSummary = z
  .object({
    id: z.string(),
    number: z.int(),
    note: note.nullable(),
    publishedBy: z.string().nullable().describe("A person's e-mail address, or the name of an API key."),
    createdAt: z.iso.datetime(),
  })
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
