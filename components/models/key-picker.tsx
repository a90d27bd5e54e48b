import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { isTemplate } from '@/lib/expression';
import { useCan } from '../accounts/use-can';
import { useAction, useRefresh } from '../api/queries';
import { useCredentials } from '../studio/state/use-resources';
import { Button } from '../ui/button';
import { Input, Select } from '../ui/input';
import { referenceTo, storeSecret } from './secrets';

const NEW = 'new';

function useStoring(onStored: (reference: string) => void) {
  const refresh = useRefresh();
  async function store({ name, secret }: { name: string; secret: string }): Promise<string> {
    const reference = await storeSecret(name, secret);
    await refresh('/credentials');
    return reference;
  }
  return useAction(store, { onSuccess: (reference) => onStored(reference) });
}

function NewCredential({ usual, onStored }: { usual: string; onStored(reference: string): void }) {
  const [name, setName] = useState('');
  const [secret, setSecret] = useState('');
  const store = useStoring(onStored);
  return (
    <form
      className="grid grid-cols-[1fr_auto] gap-1.5 rounded-md border bg-sunken p-2"
      onSubmit={(event) => {
        event.preventDefault();
        store.mutate({ name: name.trim() || usual, secret: secret.trim() });
      }}
    >
      <Input
        id={undefined}
        aria-label="Name of the credential"
        aria-invalid={false}
        placeholder="Name (optional)"
        className="col-span-2"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <Input
        id={undefined}
        aria-label="Secret"
        aria-invalid={false}
        placeholder="Paste the secret"
        type="password"
        autoComplete="off"
        required
        value={secret}
        onChange={({ target }) => setSecret(target.value)}
      />
      <Button type="submit" busy={store.isPending}>
        Store
      </Button>
    </form>
  );
}

interface KeyPickerProps {
  /** What a new credential is called unless it is given a name. */
  name: string;
  value: string;
  onChange(reference: string | undefined): void;
}

/** A new key goes straight to the vault, so it is never part of a saved draft. */
export function KeyPicker({ name, value, onChange }: KeyPickerProps) {
  const names = useCredentials()?.map((credential) => credential.name) ?? [];
  const [adding, setAdding] = useState(false);
  const move = useStoring(onChange);
  const canStore = useCan('manage');
  const isWritten = value !== '' && !isTemplate(value);
  function choose(choice: string): void {
    setAdding(choice === NEW);
    if (choice !== NEW) onChange(choice || undefined);
  }
  return (
    <>
      <Select value={adding ? NEW : value} onChange={({ target }) => choose(target.value)}>
        <option value="">None</option>
        {value && !names.map(referenceTo).includes(value) && (
          <option value={value}>{isWritten ? 'A key written in the workflow' : value}</option>
        )}
        {names.map((stored) => (
          <option key={stored} value={referenceTo(stored)}>
            {stored}
          </option>
        ))}
        <option value={NEW} disabled={!canStore}>
          {canStore ? 'New credential…' : 'An admin can add more'}
        </option>
      </Select>
      {adding && <NewCredential usual={name} onStored={choose} />}
      {canStore && isWritten && !adding && (
        <Button
          size="sm"
          icon={KeyRound}
          busy={move.isPending}
          className="justify-self-start"
          onClick={() => move.mutate({ name, secret: value })}
        >
          Move to Credentials
        </Button>
      )}
    </>
  );
}
