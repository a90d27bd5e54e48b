import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { api } from '@/components/api/client';
import { useAction, useRefresh } from '@/components/api/queries';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/input';
import { toast } from '@/components/ui/toast';
import { isTemplate } from '@/lib/expression';
import { freshId } from '@/lib/graph/editing/names';
import { findNode, setParameter } from '@/lib/graph/editing/nodes';
import { asText, isObject } from '@/lib/json';
import { catalogue } from '@/lib/nodes/catalogue';
import type { CredentialView } from '@/lib/services/vault/schema';
import { useSession } from '../../state/context';
import { useCredentials } from '../../state/use-resources';
import type { EditorProps } from './props';

const referenceTo = (name: string) => `\${credential.${name}}`;
const NEW = 'new';

/** Stores a secret under a name that no credential has yet, and gives the reference to it. */
async function storeSecret(wanted: string, value: string): Promise<string> {
  const { items } = await api.get<{ items: CredentialView[] }>('/credentials');
  const name = freshId(wanted.toUpperCase().replace(/\W+/g, '_').slice(0, 56), new Set(items.map((item) => item.name)));
  await api.put(`/credentials/${name}`, { type: 'secret', value });
  toast.success(`Stored in Credentials as ${name}.`);
  return referenceTo(name);
}

function NewCredential({ label, onStored }: { label: string; onStored(reference: string): void }) {
  const [name, setName] = useState('');
  const [secret, setSecret] = useState('');
  const refresh = useRefresh();
  const store = useAction(async () => {
    const reference = await storeSecret(name || label, secret);
    await refresh('/credentials');
    onStored(reference);
  });
  return (
    <form
      className="grid grid-cols-[1fr_auto] gap-1.5 rounded-md border bg-sunken p-2"
      onSubmit={(event) => {
        event.preventDefault();
        store.mutate();
      }}
    >
      <Input
        id={undefined}
        aria-label="Name of the credential"
        placeholder="Name, such as OPENAI_KEY"
        className="col-span-2"
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <Input
        id={undefined}
        aria-label="Secret"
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

/** A new key goes straight to the vault, so it is never part of a saved draft. */
export function SecretEditor({ field, value, onChange }: EditorProps) {
  const names = useCredentials()?.map(({ name }) => name) ?? [];
  const [adding, setAdding] = useState(false);
  const text = asText(value ?? '');
  function choose(choice: string): void {
    setAdding(choice === NEW);
    if (choice !== NEW) onChange(choice || undefined);
  }
  return (
    <>
      <Select value={adding ? NEW : text} onChange={({ target }) => choose(target.value)}>
        <option value="">None</option>
        {text && !names.map(referenceTo).includes(text) && (
          <option value={text}>{isTemplate(text) ? text : 'A key written in the workflow'}</option>
        )}
        {names.map((name) => (
          <option key={name} value={referenceTo(name)}>
            {name}
          </option>
        ))}
        <option value={NEW}>New credential…</option>
      </Select>
      {adding && <NewCredential label={field.label} onStored={choose} />}
    </>
  );
}

/** Mends a `LITERAL_SECRET`: the field is a key, or a list whose entries hold keys. */
export function MoveToVault({ node, field }: { node: string; field: string }) {
  const { store } = useSession();
  const refresh = useRefresh();
  const move = useAction(async () => {
    const source = findNode(store.getState().file, node);
    const secrets = catalogue.get(source?.type ?? '')?.fields.filter(({ editor }) => editor === 'secret') ?? [];
    async function moved(name: string, value: unknown): Promise<unknown> {
      if (typeof value !== 'object' || value === null) {
        const secret = secrets.find((entry) => entry.name === name);
        return secret && value && !isTemplate(`${value}`) ? storeSecret(`${node} ${secret.label}`, `${value}`) : value;
      }
      const entries: [string, unknown][] = [];
      for (const [key, member] of Object.entries(value)) entries.push([key, await moved(key, member)]);
      return isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item);
    }
    const value = await moved(field, source?.config[field]);
    await refresh('/credentials');
    store.getState().edit((file) => setParameter(file, node, field, value, catalogue));
  });
  return (
    <Button
      size="sm"
      icon={KeyRound}
      busy={move.isPending}
      onClick={() => move.mutate()}
      className="justify-self-start"
    >
      Move to Credentials
    </Button>
  );
}
