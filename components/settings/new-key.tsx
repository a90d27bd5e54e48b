import { useState } from 'react';
import { RIGHTS, type Right } from '@/lib/rights';
import type { CreatedKey } from '@/lib/services/keys/schema';
import { DAY_MS } from '@/lib/time';
import { useMe } from '../accounts/use-me';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { Snippet } from '../ui/copy';
import { Dialog, Done } from '../ui/dialog';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input, Select } from '../ui/input';

const LIFETIMES = [7, 30, 90, 365];

function Created({ created: { key, scopes }, onClose }: { created: CreatedKey; onClose(): void }) {
  return (
    <Dialog open guarded onOpenChange={onClose} title="Copy your key now" description="It is shown only this once.">
      <Snippet text={key} label="Copy the key" />
      {scopes.includes('read') && (
        <>
          <p className="mt-4 mb-1.5 font-medium">Try it</p>
          <Snippet
            label="Copy the command"
            text={`curl ${location.origin}/api/v1/workflows \\\n  -H "Authorization: Bearer ${key}"`}
          />
        </>
      )}
      <Done onClick={onClose} />
    </Dialog>
  );
}

export function NewKey({ onClose }: { onClose(): void }) {
  const held = useMe()?.rights ?? [];
  const [scopes, setScopes] = useState<Right[]>(['read', 'run']);
  const create = useAction(
    ({ name, days }: { name: string; days: string }) =>
      api.post<CreatedKey>('/keys', {
        name,
        scopes,
        expiresAt: days ? new Date(Date.now() + Number(days) * DAY_MS) : null,
      }),
    { refresh: ['/keys'], inlineError: true },
  );
  if (create.data) return <Created created={create.data} onClose={onClose} />;
  const toggle = (right: Right) => setScopes(held.filter((each) => scopes.includes(each) !== (each === right)));
  return (
    <FormDialog
      title="New API key"
      description="It never does more than your own role allows, and stops if you leave."
      names={['name', 'days']}
      action={create}
      submit="Create key"
      onClose={onClose}
    >
      <Field
        label="Name"
        help="Say which program uses it. Its approval decisions carry this name."
        error={fieldError(create.error, 'name')}
      >
        <Input name="name" required autoComplete="off" />
      </Field>
      <fieldset className="grid gap-1.5">
        <legend className="mb-1.5 font-medium">Scopes</legend>
        {held.map((right) => (
          <label key={right} className="flex items-start gap-2">
            <input
              type="checkbox"
              className="mt-0.5 size-4 shrink-0 accent-accent"
              checked={scopes.includes(right)}
              onChange={() => toggle(right)}
            />
            <span className="w-16 shrink-0 font-medium">{right}</span>
            <span className="text-muted text-xs leading-5">{RIGHTS[right]}</span>
          </label>
        ))}
      </fieldset>
      <Field label="Expires">
        <Select name="days">
          <option value="">Never</option>
          {LIFETIMES.map((days) => (
            <option key={days} value={days}>
              In {days} days
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}
