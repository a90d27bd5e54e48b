import { z } from 'zod';

export const credentialInput = z.strictObject({
  type: z.literal('secret'),
  value: z.string().trim().min(1, 'Enter the secret').describe('Whitespace around it is dropped.'),
});

export const credentialView = z
  .object({ name: z.string(), type: z.string(), updatedAt: z.iso.datetime() })
  .meta({ id: 'Credential' });

export type CredentialInput = z.infer<typeof credentialInput>;
export type CredentialView = z.infer<typeof credentialView>;
