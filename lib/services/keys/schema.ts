import { z } from 'zod';
import { displayName } from '../names';

export const keyInput = z.strictObject({ name: displayName });

export const keyView = z
  .object({
    id: z.string(),
    name: z.string(),
    prefix: z.string().describe("The key's first characters."),
    createdAt: z.iso.datetime(),
  })
  .meta({ id: 'Key' });

export const createdKey = keyView
  .extend({ key: z.string().describe('Shown this once. Only its hash is stored.') })
  .meta({ id: 'CreatedKey' });

export type KeyView = z.infer<typeof keyView>;
export type CreatedKey = z.infer<typeof createdKey>;
