import { useState } from 'react';
import { hostFor } from '@/lib/graph/credentials/destinations';
import type { BackendConfig, StoreView } from '@/lib/services/knowledge/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatCount } from '../format';
import { KeyPicker } from '../models/key-picker';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Input, Select } from '../ui/input';
import { Notice } from '../ui/states';
import type { PartProps } from './fields';
import { ProgressBar } from './progress-bar';

export const BACKENDS: Record<BackendConfig['type'], { name: string; about: string; url?: string }> = {
  embedded: {
    name: 'Embedded',
    about: 'Searched in the server’s memory, and kept in its database. There is nothing to set up.',
  },
  pgvector: { name: 'pgvector', about: 'In Millrace’s own database, when that is PostgreSQL with the extension.' },
  pinecone: { name: 'Pinecone', about: 'In a dense index of the store’s dimensions.', url: 'Index host' },
  http: { name: 'HTTP service', about: 'By a service of your own.', url: 'Service URL' },
};

export interface Backend {
  type: BackendConfig['type'];
  url?: string;
  apiKey?: string;
}

export const moveStore = (id: string, backend: Backend) => api.put<StoreView>(`/stores/${id}/backend`, backend);

export function BackendFields({ value, onChange }: PartProps<Backend>) {
  const { name, about, url } = BACKENDS[value.type];
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <Field label="Backend" help={about} className="sm:col-span-2">
        <Select value={value.type} onChange={({ target }) => onChange({ type: target.value as Backend['type'] })}>
          {Object.entries(BACKENDS).map(([type, backend]) => (
            <option key={type} value={type}>
              {backend.name}
            </option>
          ))}
        </Select>
      </Field>
      {url && (
        <>
          <Field label={url}>
            <Input
              spellCheck={false}
              placeholder="https://"
              value={value.url ?? ''}
              onChange={({ target }) => onChange({ ...value, url: target.value })}
            />
          </Field>
          <Field label="Its key">
            <KeyPicker
              name={`${name} key`}
              host={hostFor({ url: value.url })}
              value={value.apiKey ?? ''}
              onChange={(apiKey) => onChange({ ...value, apiKey })}
            />
          </Field>
        </>
      )}
    </div>
  );
}

export function BackendSwitch({ store }: { store: StoreView }) {
  const [edited, setEdited] = useState<Backend>();
  const backend = edited ?? store.move?.to ?? store.backend;
  const move = useAction(() => moveStore(store.id, backend), { refresh: ['/stores'], inlineError: true });
  const isServing = JSON.stringify(backend) === JSON.stringify(store.backend) && !store.move;
  return (
    <>
      <BackendFields value={backend} onChange={setEdited} />
      <Move store={store} />
      {move.error && <Notice>{move.error.message}</Notice>}
      <Button
        className="justify-self-end"
        disabled={isServing && backend.type === 'embedded'}
        busy={move.isPending}
        onClick={() => move.mutate(undefined, { onSuccess: () => setEdited(undefined) })}
      >
        {isServing && backend.type !== 'embedded' ? 'Fill it anew' : 'Switch backend'}
      </Button>
    </>
  );
}

export function Move({ store: { move } }: { store: StoreView }) {
  if (!move) return null;
  const title = `Moving to ${BACKENDS[move.to.type].name}`;
  return (
    <section aria-label={title} className="card grid grid-cols-1 gap-2 p-4">
      <p className="flex flex-wrap justify-between gap-x-4">
        <span className="font-medium">{title}</span>
        <span className="text-muted tabular-nums">
          {formatCount(move.moved)} of {formatCount(move.total, 'chunk')}
        </span>
      </p>
      <ProgressBar label={title} done={move.moved} total={move.total} />
      <p className="text-faint text-xs">
        The present backend answers queries until it is done. Nothing is embedded again.
      </p>
      {move.error && <Notice tone="warning">{move.error} It will be tried again.</Notice>}
    </section>
  );
}
