import { KeyPicker } from '@/components/models/key-picker';
import { keyNameFor } from '@/components/models/providers';
import { asText } from '@/lib/json';
import type { EditorProps } from './props';

export function SecretEditor({ field, value, siblings, onChange }: EditorProps) {
  const name = siblings?.provider ? keyNameFor(siblings.provider) : field.label;
  return <KeyPicker name={name} value={asText(value ?? '')} onChange={onChange} />;
}
