'use client';

import { LockKeyhole } from 'lucide-react';
import type { CredentialInput } from '@/lib/graph/credentials/shapes';
import type { CredentialView } from '@/lib/services/vault/schema';
import { Field } from '../ui/field';
import { Input } from '../ui/input';
import { type Kind, NamedValues } from './named-values';

const CREDENTIALS: Kind<CredentialView> = {
  noun: 'credential',
  title: 'Credentials',
  icon: LockKeyhole,
  description: 'Secrets are encrypted and never shown again.',
  emptyHint: 'Keep a model provider’s key or a service’s token here, so that it stays out of workflows and runs.',
  editVerb: 'Replace',
  preview: () => <span aria-hidden>••••••••••••</span>,
  Fields: ({ error }) => (
    <Field label="Secret" help="Once saved, it can be replaced but not read." error={error}>
      <Input name="value" type="password" autoComplete="new-password" required />
    </Field>
  ),
  toBody: ({ value }): CredentialInput => ({ type: 'secret', value }),
};

export function Credentials() {
  return <NamedValues kind={CREDENTIALS} />;
}
