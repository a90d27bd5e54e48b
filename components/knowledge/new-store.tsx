import { ChevronRight } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { JsonObject } from '@/lib/json';
import type { StoreView } from '@/lib/services/knowledge/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { useDefaultModel } from '../models/default-model';
import { Dialog, SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { Notice } from '../ui/states';
import { toast } from '../ui/toast';
import { type Backend, BackendFields, moveStore } from './backend';
import { BudgetFields, type Chunking, ChunkingFields, EMBEDDERS, isShownAtField, ModelFields } from './fields';

/** The workspace's default is a chat model, so only the way to its provider is taken. */
function useUsualProvider(): JsonObject {
  const { provider, baseUrl, apiKey } = useDefaultModel() ?? {};
  return EMBEDDERS.some(({ value }) => value === provider) ? { provider, baseUrl, apiKey } : { provider: 'ollama' };
}

export function NewStore({ onClose }: { onClose: () => void }) {
  const router = useRouter();
  const usual = useUsualProvider();
  const [name, setName] = useState('');
  const [model, setModel] = useState<JsonObject>();
  const [chunking, setChunking] = useState<Chunking>({});
  const [budget, setBudget] = useState({});
  const [backend, setBackend] = useState<Backend>({ type: 'embedded' });

  async function create(): Promise<void> {
    const { id } = await api.post<StoreView>('/stores', { name, model, chunking, budget });
    if (backend.type !== 'embedded')
      await moveStore(id, backend).catch(({ message }) => toast.error(`The store stays embedded. ${message}`));
    router.push(`/knowledge/${id}`);
  }
  const { mutate, error, isPending, isSuccess } = useAction(create, { refresh: ['/stores'], inlineError: true });
  const isReady = Boolean(name.trim() && model?.model);

  // It is no form, since a new credential has one of its own inside.
  return (
    <Dialog
      open
      wide
      guarded
      onOpenChange={onClose}
      title="New store"
      description="It needs a name and an embedding model. The rest can be set later."
    >
      <div className="grid grid-cols-1 gap-4">
        <Field label="Name" help="Agents and workflows find it by this name." error={fieldError(error, 'name')}>
          <Input
            autoComplete="off"
            placeholder="handbook"
            value={name}
            onChange={({ target }) => setName(target.value)}
            onKeyDown={({ key }) => key === 'Enter' && isReady && !isPending && mutate()}
          />
        </Field>
        <ModelFields value={model ?? usual} onChange={setModel} />
        <BudgetFields value={budget} onChange={setBudget} error={error} />
        <details className="group" open={error?.field?.startsWith('chunking') || undefined}>
          <summary className="flex w-fit cursor-pointer items-center gap-1 font-medium text-muted hover:text-ink">
            <ChevronRight aria-hidden className="size-3.5 group-open:rotate-90" />
            Chunking and backend
          </summary>
          <div className="mt-4 grid grid-cols-1 gap-4">
            <ChunkingFields value={chunking} onChange={setChunking} error={error} />
            <BackendFields value={backend} onChange={setBackend} />
          </div>
        </details>
        {error && !isShownAtField(error) && <Notice>{error.message}</Notice>}
      </div>
      <SubmitOrCancel onCancel={onClose} disabled={!isReady} busy={isPending || isSuccess} onClick={() => mutate()}>
        Create store
      </SubmitOrCancel>
    </Dialog>
  );
}
