import type { UseQueryResult } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { Snippet } from '../ui/copy';
import { Field } from '../ui/field';
import { Input } from '../ui/input';
import { Notice } from '../ui/states';

/** Its key is the key itself, which is stored only once it has worked. */
export interface Source {
  provider: string;
  baseUrl?: string;
  apiKey?: string;
}

interface ConnectProps {
  provider: string;
  models: UseQueryResult<string[]>;
  onConnect(source: Source): void;
  /** What was found no longer goes with what is typed. */
  onEdit(): void;
}

function Outcome({ provider, models: { data, error, isFetching } }: Pick<ConnectProps, 'provider' | 'models'>) {
  const isOllama = provider === 'ollama';
  if (isFetching) return <p className="text-muted">{isOllama ? 'Looking for Ollama…' : 'Connecting…'}</p>;
  if (!error && data?.length) {
    return (
      <p className="flex items-center gap-1.5 text-success">
        <CircleCheck aria-hidden className="size-4" />
        {isOllama ? 'Found Ollama' : 'Connected'}, with {formatCount(data.length, 'model')}.
      </p>
    );
  }
  if (!error && !data) return null;
  if (!isOllama) return <Notice tone={error ? 'danger' : 'warning'}>{error?.message ?? 'It lists no models.'}</Notice>;
  return (
    <>
      {error && (
        <Notice tone="warning">
          <p className="font-medium">No Ollama was found.</p>
          <p className="text-xs">{error.message}</p>
        </Notice>
      )}
      <p className="text-muted">
        {error
          ? 'Install Ollama from ollama.com, or choose another provider above. Once it runs, get a model:'
          : 'Ollama is running, but has no model yet. Get one:'}
      </p>
      <Snippet text="ollama pull qwen2.5:1.5b" />
    </>
  );
}

export function Connect({ provider, models, onConnect, onEdit }: ConnectProps) {
  const [typed, setTyped] = useState({ baseUrl: '', apiKey: '' });
  const [isOllama, isGeneric] = [provider === 'ollama', provider === 'generic-url'];
  const bind = (name: keyof typeof typed) => ({
    value: typed[name],
    spellCheck: false,
    autoComplete: 'off',
    onChange({ target }: { target: HTMLInputElement }) {
      setTyped({ ...typed, [name]: target.value });
      onEdit();
    },
  });
  return (
    <form
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        onConnect({ provider, baseUrl: typed.baseUrl.trim() || undefined, apiKey: typed.apiKey.trim() || undefined });
      }}
    >
      {isOllama && (
        <Field label="Address" help="Leave it empty for an Ollama on the same machine as Millrace.">
          <Input {...bind('baseUrl')} placeholder="http://127.0.0.1:11434" />
        </Field>
      )}
      {isGeneric && (
        <Field label="Base URL">
          <Input {...bind('baseUrl')} required placeholder="https://models.example.com/v1" />
        </Field>
      )}
      {!isOllama && (
        <Field label="API key" help="Once it has worked, it is kept encrypted under Credentials.">
          <Input {...bind('apiKey')} type="password" required={!isGeneric} />
        </Field>
      )}
      <div aria-live="polite" className="grid grid-cols-1 gap-2 empty:hidden">
        <Outcome provider={provider} models={models} />
      </div>
      <Button type="submit" busy={models.isFetching} className="justify-self-start">
        {isOllama ? 'Look again' : 'Connect'}
      </Button>
    </form>
  );
}
