import { CredentialPicker } from '@/components/credentials/picker';
import { KeyPicker } from '@/components/models/key-picker';
import { keyNameFor } from '@/components/models/providers';
import { hostFor } from '@/lib/graph/credentials/destinations';
import { asText } from '@/lib/json';
import type { EditorProps } from './props';

export function CredentialEditor({ field, value, onChange }: EditorProps) {
  const types = field.credentialTypes ?? [];
  return (
    <CredentialPicker types={types} value={asText(value ?? '')} onChange={(name) => onChange(name || undefined)} />
  );
}

export function SecretEditor({ field, value, siblings, onChange }: EditorProps) {
  const name = siblings?.provider ? keyNameFor(siblings.provider) : field.label;
  return <KeyPicker name={name} host={hostFor(siblings)} value={asText(value ?? '')} onChange={onChange} />;
}
