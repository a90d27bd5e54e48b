import { useState } from 'react';
import { type CredentialType, isOneOf } from '@/lib/graph/credentials/types';
import { useCan } from '../accounts/use-can';
import { onFirstUse } from '../on-first-use';
import { useCredentials } from '../studio/state/use-resources';
import { Select } from '../ui/input';
import { describeHosts } from './hosts';

const CredentialEditor = onFirstUse(async () => (await import('./editor')).CredentialEditor);

/** No credential can have this name. */
const NEW = '+';

interface CredentialPickerProps {
  types: readonly CredentialType[];
  /** A credential's name, or the empty text. */
  value: string;
  onChange(name: string): void;
}

export function CredentialPicker({ types, value, onChange }: CredentialPickerProps) {
  const [adding, setAdding] = useState(false);
  const canAdd = useCan('manage');
  const fitting = useCredentials()?.filter(({ type }) => isOneOf(types, type)) ?? [];
  const chosen = fitting.find(({ name }) => name === value);
  return (
    <>
      <Select
        value={value}
        onChange={({ target }) => (target.value === NEW ? setAdding(true) : onChange(target.value))}
      >
        <option value="">None</option>
        {value && !chosen && <option>{value}</option>}
        {fitting.map(({ name, hosts }) => (
          <option key={name} value={name}>
            {name} ({describeHosts(hosts)})
          </option>
        ))}
        <option value={NEW} disabled={!canAdd}>
          {canAdd ? 'New credential…' : 'An admin can add more'}
        </option>
      </Select>
      {chosen?.connected === false && (
        <p className="text-warning text-xs">Nobody has signed in for it yet. Connect it under Credentials.</p>
      )}
      {adding && (
        <CredentialEditor types={types} onSaved={({ name }) => onChange(name)} onClose={() => setAdding(false)} />
      )}
    </>
  );
}
