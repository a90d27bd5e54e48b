import clsx from 'clsx';
import { useState } from 'react';
import { CREDENTIAL_TITLES, type CredentialType } from '@/lib/graph/credentials/types';
import { IDENTIFIER } from '@/lib/graph/workflow';
import type { CredentialView } from '@/lib/services/vault/schema';
import { type ApiError, api } from '../api/client';
import { useAction } from '../api/queries';
import { Button } from '../ui/button';
import { Snippet } from '../ui/copy';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { Input, Select, Switch, Textarea } from '../ui/input';
import { Notice } from '../ui/states';
import { bodyOf, type FormField, formOf, isSecret, PRESETS, type Typed, typedOf } from './form-fields';
import { redirectUri } from './sign-in';

const ALL_TYPES = Object.keys(CREDENTIAL_TITLES) as CredentialType[];

const ABOUT: Record<CredentialType, string> = {
  secret: 'Any text: a model’s key, a webhook’s address, the key of a signature.',
  'api-key': 'A key that goes in a header or in the query.',
  bearer: 'Sent as “Authorization: Bearer …”.',
  basic: 'HTTP Basic authentication.',
  header: 'A header with a secret value.',
  oauth2: 'Tokens that Millrace gets from the provider, and renews.',
  database: 'For the SQL node.',
  mail: 'SMTP to send, IMAP to receive. Give either or both.',
};

const errorAt = (error: ApiError | null, path: string) =>
  error?.field?.replace(/\[\d+\]$/, '') === path ? error.message.replace(`${error.field}: `, '') : undefined;

interface ControlProps {
  field: FormField & { text: string };
  /** Whether it is the secret, and if so whether one is stored. */
  secret: false | 'new' | 'stored';
  error: string | undefined;
  onChange(text: string): void;
}

function Control({
  field: { label, help, choices, lines, optional, half, text, placeholder },
  secret,
  error,
  onChange,
}: ControlProps) {
  const shared = { value: text, onChange: ({ target }: { target: { value: string } }) => onChange(target.value) };
  const typing = { ...shared, spellCheck: false, required: !optional && secret !== 'stored' };
  const hint =
    secret === 'stored' && !error ? 'Leave empty to keep it' : (placeholder ?? (optional ? 'Optional' : undefined));
  return (
    <Field label={label} help={help} error={error} className={clsx(!half && 'sm:col-span-2')}>
      {choices ? (
        <Select {...shared}>
          {Object.entries(choices).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </Select>
      ) : lines ? (
        <Textarea {...typing} placeholder={hint} className="max-h-32! font-mono text-xs" />
      ) : (
        <Input
          {...typing}
          placeholder={hint}
          type={secret ? 'password' : 'text'}
          autoComplete={secret ? 'new-password' : 'off'}
        />
      )}
    </Field>
  );
}

interface CredentialEditorProps {
  /** Without it, a new one is made. */
  credential?: CredentialView | undefined;
  types?: readonly CredentialType[];
  onSaved?(credential: CredentialView): void;
  onClose(): void;
}

export function CredentialEditor({ credential, types = ALL_TYPES, onSaved, onClose }: CredentialEditorProps) {
  const [name, setName] = useState(credential?.name ?? '');
  const [type, setType] = useState(credential?.type ?? types[0] ?? 'secret');
  const [typed, setTyped] = useState<Typed>(credential ? typedOf(credential) : {});
  const [clears, setClears] = useState(false);
  const headers = credential ? undefined : { 'if-none-match': '*' };
  const { mutate, error, isPending, reset } = useAction(
    () =>
      api.put<CredentialView>(`/credentials/${encodeURIComponent(name.trim())}`, bodyOf(type, typed, clears), {
        headers,
      }),
    {
      refresh: ['/credentials'],
      inlineError: true,
      onSuccess(saved) {
        onSaved?.(saved);
        onClose();
      },
    },
  );
  const fields = formOf(type, typed);
  const clearable = credential && fields.find((field) => isSecret(type, field) && field.optional);
  // A header's name has the same path as the credential's, which is judged first.
  const nameError = IDENTIFIER.test(name.trim()) && error?.code !== 'NAME_TAKEN' ? undefined : errorAt(error, 'name');
  const isPlaced = nameError || fields.some(({ path }) => errorAt(error, path));

  function changeType(next: CredentialType): void {
    setType(next);
    setTyped(({ hosts = '', testUrl = '' }) => ({ hosts, testUrl }));
    reset();
  }

  return (
    <Dialog
      open
      guarded
      wide
      onOpenChange={onClose}
      title={credential ? `Edit ${credential.name}` : 'New credential'}
      description="Its secret is encrypted, and can be replaced but never read."
    >
      <form
        method="post"
        className="grid grid-cols-1 gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          mutate();
        }}
      >
        {error && !isPlaced && <Notice>{error.message}</Notice>}
        <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
          {!credential && (
            <>
              <Field label="Name" help="Letters, digits and _." error={nameError}>
                <Input
                  required
                  autoComplete="off"
                  spellCheck={false}
                  className="font-mono"
                  value={name}
                  onChange={({ target }) => setName(target.value)}
                />
              </Field>
              <Field label="Type" help={ABOUT[type]}>
                <Select value={type} onChange={({ target }) => changeType(target.value as CredentialType)}>
                  {types.map((value) => (
                    <option key={value} value={value}>
                      {CREDENTIAL_TITLES[value]}
                    </option>
                  ))}
                </Select>
              </Field>
            </>
          )}
          {type === 'oauth2' && !credential && (
            <p className="flex items-center gap-2 text-muted sm:col-span-2">
              Fill in for
              {Object.entries(PRESETS).map(([title, preset]) => (
                <Button key={title} size="sm" onClick={() => setTyped({ ...typed, ...preset })}>
                  {title}
                </Button>
              ))}
            </p>
          )}
          {fields
            .filter((field) => !(clears && field === clearable))
            .map((field) => (
              <Control
                key={`${type} ${field.path}`}
                field={field}
                secret={isSecret(type, field) && (credential ? 'stored' : 'new')}
                error={nameError ? undefined : errorAt(error, field.path)}
                onChange={(text) => setTyped({ ...typed, [field.path]: text })}
              />
            ))}
        </div>
        {clearable && (
          <Field inline label={`Use no ${clearable.label.toLowerCase()}`} help="Removes the one that is stored.">
            <Switch checked={clears} onCheckedChange={setClears} />
          </Field>
        )}
        {fields.some(({ path }) => path === 'authorizeUrl') && (
          <div className="grid gap-1.5">
            <p className="text-muted">Register this redirect URI with the provider. After saving, choose Connect.</p>
            <Snippet text={redirectUri()} label="Copy the redirect URI" />
          </div>
        )}
        <SubmitOrCancel onCancel={onClose} busy={isPending}>
          Save
        </SubmitOrCancel>
      </form>
    </Dialog>
  );
}
