import { KeyRound } from 'lucide-react';
import { useId, useState } from 'react';
import { isTemplate } from '@/lib/expression';
import { isOneOf, TEXT_CREDENTIALS } from '@/lib/graph/credentials/types';
import { useCan } from '../accounts/use-can';
import { useAction, useRefresh } from '../api/queries';
import { splitHosts } from '../credentials/hosts';
import { useCredentials } from '../studio/state/use-resources';
import { Button } from '../ui/button';
import { Input, Select } from '../ui/input';
import { referenceTo, storeSecret } from './secrets';

const NEW = 'new';

function useStoring(onStored: (reference: string) => void) {
  const refresh = useRefresh();
  async function store({ name, secret, hosts }: Record<'name' | 'secret' | 'hosts', string>): Promise<string> {
    const reference = await storeSecret(name, secret, splitHosts(hosts));
    await refresh('/credentials');
    return reference;
  }
  return useAction(store, { onSuccess: (reference) => onStored(reference) });
}

function NewCredential({
  usual,
  host = '',
  written,
  onStored,
}: {
  usual: string;
  host: string | undefined;
  /** The key that the workflow holds now. */
  written: string;
  onStored(reference: string): void;
}) {
  const [name, setName] = useState('');
  const [secret, setSecret] = useState(written);
  const [hosts, setHosts] = useState(host);
  const hostsId = useId();
  const store = useStoring(onStored);
  return (
    <form
      className="grid grid-cols-[1fr_auto] gap-1.5 rounded-md border bg-sunken p-2"
      onSubmit={(event) => {
        event.preventDefault();
        store.mutate({ name: name.trim() || usual, secret: secret.trim(), hosts });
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
      <label className="col-span-2 flex items-center gap-2 whitespace-nowrap text-muted text-xs" htmlFor={hostsId}>
        Only for
        <Input
          id={hostsId}
          aria-invalid={false}
          placeholder="api.example.com, or * for any host"
          spellCheck={false}
          required
          value={hosts}
          onChange={({ target }) => setHosts(target.value)}
        />
      </label>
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
  /** What a new credential is limited to, if the form knows where the key goes. */
  host: string | undefined;
  value: string;
  onChange(reference: string | undefined): void;
}

/** A new key goes straight to the vault, so it is never part of a saved draft. */
export function KeyPicker({ name, host, value, onChange }: KeyPickerProps) {
  const names =
    useCredentials()?.flatMap((stored) => (isOneOf(TEXT_CREDENTIALS, stored.type) ? stored.name : [])) ?? [];
  const [adding, setAdding] = useState<false | 'new' | 'written'>(false);
  const move = useStoring(onChange);
  const canStore = useCan('manage');
  const isWritten = value !== '' && !isTemplate(value);
  function choose(choice: string): void {
    setAdding(choice === NEW && 'new');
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
      {adding && (
        <NewCredential usual={name} host={host} written={adding === 'written' ? value : ''} onStored={choose} />
      )}
      {canStore && isWritten && !adding && (
        <Button
          size="sm"
          icon={KeyRound}
          busy={move.isPending}
          className="justify-self-start"
          onClick={() => (host ? move.mutate({ name, secret: value, hosts: host }) : setAdding('written'))}
        >
          Move to Credentials
        </Button>
      )}
    </>
  );
}
