import { useState } from 'react';
import { EndpointFields } from '@/components/models/endpoint-fields';
import { ModelPicker } from '@/components/models/model-picker';
import { Field } from '@/components/ui/field';
import { FormDialog } from '@/components/ui/form-dialog';
import { Input, Select, Switch } from '@/components/ui/input';
import { chatModelsOf } from '@/lib/graph/chat-models';
import type { JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import { catalogue } from '@/lib/nodes/catalogue';
import type { TrialView } from '@/lib/services/test-sets/schema';
import { useSession } from '../state/context';
import { useVersions } from '../versions/use-versions';
import { useStart } from './use-tests';

interface StartProps {
  onStarted(trial: TrialView): void;
  onClose(): void;
}

export function TrialDialog({ onStarted, onClose }: StartProps) {
  const { store } = useSession();
  const { versions = [], live } = useVersions();
  const [model, setModel] = useState<JsonObject>();
  const start = useStart(onStarted, true);
  const mutate = ({ published }: { published: string }) =>
    start.mutate({ version: published ? Number(published) : undefined, model });
  function toggle(isOn: boolean) {
    const { provider = 'ollama', baseUrl, apiKey } = chatModelsOf(store.getState().file, catalogue)[0]?.config ?? {};
    setModel(isOn ? { provider, baseUrl, apiKey } : undefined);
  }
  return (
    <FormDialog
      title="Run the cases on something else"
      description="Its results are set beside those that you are looking at."
      names={['published']}
      action={{ ...start, mutate }}
      submit="Run"
      onClose={onClose}
    >
      <Field label="Workflow">
        <Select name="published">
          <option value="">The draft</option>
          {versions.map(({ number }) => (
            <option key={number} value={number}>
              Version {number} {number === live?.number && '(live)'}
            </option>
          ))}
        </Select>
      </Field>
      <Field inline label="With another model" help="It takes the place of each chat model in this workflow.">
        <Switch checked={model !== undefined} onCheckedChange={toggle} />
      </Field>
      {model && (
        <>
          <EndpointFields config={model} onChange={setModel} />
          <Field label="Model">
            <ModelPicker
              kind="chat"
              config={model}
              onChange={(name) => setModel({ ...model, model: name || undefined })}
            />
          </Field>
        </>
      )}
    </FormDialog>
  );
}

export function ReplayDialog({ onStarted, onClose }: StartProps) {
  const start = useStart(onStarted, true);
  return (
    <FormDialog
      title="Replay real runs on the draft"
      description="A step whose input is unchanged gives its recorded result, for free. The others run, but nothing is written."
      names={['count']}
      action={{ ...start, mutate: ({ count }) => start.mutate({ runs: Number(count) }) }}
      submit="Replay"
      onClose={onClose}
    >
      <Field label="How many of the latest runs">
        <Input name="count" type="number" required min={1} max={LIMITS.replayedRuns} defaultValue={20} />
      </Field>
    </FormDialog>
  );
}
