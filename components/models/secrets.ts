import { freshId } from '@/lib/graph/editing/names';
import type { CredentialView } from '@/lib/services/vault/schema';
import { api } from '../api/client';
import { toast } from '../ui/toast';

export const referenceTo = (name: string) => `\${credential.${name}}`;

/** Stores a secret under a name that no credential has yet, and gives the reference to it. */
export async function storeSecret(wanted: string, value: string, hosts: string[]): Promise<string> {
  const { items } = await api.get<{ items: CredentialView[] }>('/credentials');
  const spelled = wanted.toUpperCase().replace(/\W+/g, '_').replace(/^\d/, '_$&').slice(0, 56);
  const name = freshId(spelled, new Set(items.map((item) => item.name)));
  await api.put(`/credentials/${name}`, { type: 'secret', value, hosts });
  toast.success(`Stored in Credentials as ${name}.`);
  return referenceTo(name);
}
