import { z } from 'zod';
import { CREDENTIAL_TITLES, type CredentialType } from '@/lib/graph/credentials/types';
import { useView } from '../uses/schema';

export const credentialView = z
  .object({
    name: z.string(),
    type: z.enum(Object.keys(CREDENTIAL_TITLES) as CredentialType[]),
    hosts: z.array(z.string()),
    settings: z.record(z.string(), z.unknown()).optional().describe('All but its secret, for those who may change it.'),
    connected: z.boolean().optional().describe('For an authorisation code: whether someone has signed in.'),
    updatedAt: z.iso.datetime(),
    uses: z.array(useView).optional(),
  })
  .meta({ id: 'Credential' });

export const verdictView = z.object({ passed: z.boolean(), message: z.string() });

export const signInRequest = z.strictObject({
  redirectUri: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .describe('As it is registered with the provider.'),
});

export const signInAnswer = signInRequest.extend({ code: z.string().min(1).max(8000), state: z.string().max(200) });

export type CredentialView = z.infer<typeof credentialView>;
export type Verdict = z.infer<typeof verdictView>;
export type SignInAnswer = z.infer<typeof signInAnswer>;
