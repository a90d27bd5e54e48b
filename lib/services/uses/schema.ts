import { z } from 'zod';

export const useView = z
  .object({
    kind: z.enum(['workflow', 'store', 'default-model']),
    id: z.string(),
    name: z.string(),
    nodes: z.array(z.string()),
    live: z.boolean().describe('False if only a draft has it.'),
  })
  .meta({ id: 'Use' });

export const withUses = z.object({ uses: z.stringbool().default(false).describe('Adds where each is used.') });

export type UseView = z.infer<typeof useView>;
