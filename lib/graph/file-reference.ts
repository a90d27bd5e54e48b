import { z } from 'zod';

/** A file as steps pass it along. */
export const fileReference = z
  .object({ id: z.string(), name: z.string(), mediaType: z.string(), bytes: z.int() })
  .meta({ id: 'File' });

export type FileReference = z.infer<typeof fileReference>;
