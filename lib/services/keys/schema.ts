import { z } from 'zod';
import { ALL_RIGHTS } from '@/lib/rights';
import { displayName } from '../names';

const scopes = z.array(z.enum(ALL_RIGHTS));

export const keyInput = z.strictObject({
  name: displayName,
  scopes: scopes.min(1, 'Choose at least one').optional().describe("By default, all of the caller's rights."),
  expiresAt: z.iso
    .datetime({ offset: true })
    .refine((time) => Date.parse(time) > Date.now(), 'Give a time in the future')
    .nullish()
    .describe('By default never. A key that is made with another ends no later than that one.'),
});

export const keyView = z
  .object({
    id: z.string(),
    name: z.string(),
    prefix: z.string().describe("The key's first characters."),
    scopes: scopes.describe("What it can do now: its scopes, less what its maker's role has since lost."),
    createdBy: z.string().nullable().describe("Its maker's address. Null if it stems from the command line."),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().nullable(),
    lastUsedAt: z.iso.datetime().nullable().describe('To within a minute.'),
  })
  .meta({ id: 'Key' });

export const createdKey = keyView
  .extend({ key: z.string().describe('Shown this once. Only its hash is stored.') })
  .meta({ id: 'CreatedKey' });

export type KeyInput = z.infer<typeof keyInput>;
export type KeyView = z.infer<typeof keyView>;
export type CreatedKey = z.infer<typeof createdKey>;
