import { type CredentialType, isOneOf } from '@/lib/graph/credentials/types';
import { useCredentials } from '../studio/state/use-resources';
import { Select } from '../ui/input';

interface CredentialPickerProps {
  types: readonly CredentialType[];
  /** A credential's name, or the empty text. */
  value: string;
  onChange(name: string): void;
}

export function CredentialPicker({ types, value, onChange }: CredentialPickerProps) {
  const names = useCredentials()?.flatMap(({ name, type }) => (isOneOf(types, type) ? name : [])) ?? [];
  return (
    <Select value={value} onChange={({ target }) => onChange(target.value)}>
      <option value="">None</option>
      {[...new Set(value ? [...names, value] : names)].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
