import clsx from 'clsx';
import { Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { api } from '../api/client';
import { useAction, useRefresh } from '../api/queries';
import { formatCount } from '../format';
import { Button } from '../ui/button';
import { confirm } from '../ui/confirm';
import { Field } from '../ui/field';
import { FormSection } from '../ui/form-section';
import { Input } from '../ui/input';
import { Notice } from '../ui/states';
import { toast } from '../ui/toast';
import { BackendSwitch } from './backend';
import { BudgetFields, type Chunking, ChunkingFields, isShownAtField, ModelFields } from './fields';

export type Changes = Partial<Pick<StoreView, 'description' | 'model' | 'budget'>> & { chunking?: Chunking };

interface SettingsProps {
  store: StoreView;
  changes: Changes | undefined;
  setChanges(changes: Changes | undefined): void;
}

function Options({ store, changes, setChanges }: SettingsProps) {
  const { description, model, chunking, budget } = { ...store, ...changes };
  const change = (more: Changes) => setChanges({ ...changes, ...more });
  const refresh = useRefresh();
  async function save(): Promise<void> {
    await api.put(`/stores/${store.id}`, changes);
    await refresh('/stores');
    setChanges(undefined);
    toast.success('Saved.');
  }
  const { mutate, error, isPending } = useAction(save, { inlineError: true });
  return (
    <div className="@container card divide-y px-4 sm:px-6">
      <FormSection title="About" about="The store’s name cannot change, since workflows use it.">
        <Field label="Description">
          <Input value={description} onChange={({ target }) => change({ description: target.value })} />
        </Field>
      </FormSection>
      <FormSection title="Model" about="It embeds what is added, and each query.">
        <ModelFields value={model} bound={store.dimensions !== null} onChange={(model) => change({ model })} />
      </FormSection>
      <FormSection title="Chunking" about="For what is added or read again from now on.">
        <ChunkingFields value={chunking} error={error} onChange={(chunking) => change({ chunking })} />
      </FormSection>
      <FormSection
        title="Budget"
        about="Ingestion stops before it could pass this. Queries and workflows do not count."
      >
        <BudgetFields value={budget} error={error} onChange={(budget) => change({ budget })} />
      </FormSection>
      <div className={clsx('grid grid-cols-1 gap-3 bg-surface py-3', changes && 'sticky bottom-0 -mt-px border-t')}>
        {error && !isShownAtField(error) && <Notice>{error.message}</Notice>}
        <div className="flex items-center justify-end gap-3">
          <p role="status" className="text-muted">
            {changes && 'Not saved yet'}
          </p>
          <Button variant="primary" disabled={!changes} busy={isPending} onClick={() => mutate()}>
            Save
          </Button>
        </div>
      </div>
    </div>
  );
}

export function StoreSettings({ store, ...editing }: SettingsProps) {
  const { id, name, sources } = store;
  const router = useRouter();
  const remove = useAction(() => api.delete(`/stores/${id}`), { onSuccess: () => router.replace('/knowledge') });
  async function askToDelete() {
    const description = `Its ${formatCount(sources, 'source')} and all their vectors go for good. Agents and workflows that search it will fail.`;
    if (await confirm({ title: `Delete “${name}”?`, description, action: 'Delete', danger: true })) remove.mutate();
  }
  return (
    <div className="grid max-w-4xl grid-cols-1 gap-4">
      <Options store={store} {...editing} />
      <div className="@container card divide-y px-4 sm:px-6">
        <FormSection title="Vector search" about="Switching moves the vectors, with no gap in search.">
          <BackendSwitch store={store} />
        </FormSection>
        <FormSection title="Delete" about="The store, its sources and its schedules.">
          <Button icon={Trash2} className="justify-self-end text-danger!" busy={remove.isPending} onClick={askToDelete}>
            Delete store
          </Button>
        </FormSection>
      </div>
    </div>
  );
}
