import { useState } from 'react';
import type { JsonObject } from '@/lib/json';
import type { DefaultModelView } from '@/lib/services/models/schema';
import { api } from '../api/client';
import { useAction, useApi, useRefresh } from '../api/queries';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { ErrorState, Notice, Skeleton } from '../ui/states';
import { toast } from '../ui/toast';
import { DEFAULT_MODEL } from './default-model';
import { EndpointFields } from './endpoint-fields';
import { ModelPicker } from './model-picker';

function Editor({ saved }: { saved: JsonObject | null }) {
  const [edited, setEdited] = useState<JsonObject>();
  const config: JsonObject = edited ?? { provider: 'ollama', ...saved };
  const refresh = useRefresh();
  const save = useAction(
    async (model: JsonObject | null) => {
      await (model ? api.put(DEFAULT_MODEL, { model }) : api.delete(DEFAULT_MODEL));
      await refresh(DEFAULT_MODEL);
      setEdited(undefined);
      toast.success(model ? `The default model is ${model.model}.` : 'There is no default model now.');
    },
    { inlineError: true },
  );
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <p className="text-muted sm:col-span-2">
        New agents and AI Model nodes start from it, and it drafts workflows. Those that exist keep their own.
      </p>
      <EndpointFields config={config} onChange={setEdited} />
      <Field label="Model">
        <ModelPicker
          kind="chat"
          config={config}
          onChange={(name) => setEdited({ ...config, model: name || undefined })}
        />
      </Field>
      <div className="grid grid-cols-1 gap-3 sm:col-span-2">
        {save.error && <Notice>{save.error.message}</Notice>}
        <div className="flex justify-end gap-2">
          {saved && (
            <Button variant="ghost" disabled={save.isPending} onClick={() => save.mutate(null)}>
              Remove the default
            </Button>
          )}
          <Button variant="primary" disabled={!edited} busy={save.isPending} onClick={() => save.mutate(config)}>
            Save
          </Button>
        </div>
      </div>
    </div>
  );
}

export function DefaultModelForm() {
  const { data, error, refetch } = useApi<DefaultModelView>(DEFAULT_MODEL);
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Skeleton rows={2} />;
  return <Editor saved={data.model} />;
}
