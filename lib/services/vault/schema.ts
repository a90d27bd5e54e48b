import { z } from 'zod';
import { CREDENTIAL_TITLES, type CredentialType } from '@/lib/graph/credentials/types';

export const credentialView = z
  .object({
    name: z.string(),
    type: z.enum(Object.keys(CREDENTIAL_TITLES) as CredentialType[]),
    hosts: z.array(z.string()),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'Credential' });

export type CredentialView = z.infer<typeof credentialView>;
