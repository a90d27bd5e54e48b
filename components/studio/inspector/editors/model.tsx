import { Plus } from 'lucide-react';
import { ModelPicker } from '@/components/models/model-picker';
import { Button } from '@/components/ui/button';
import { Field as Labelled } from '@/components/ui/field';
import { isObject } from '@/lib/json';
import { aiModel } from '@/lib/nodes/ai/ai-model/definition';
import { Items } from './collections';
import { INSET, Parts } from './parts';
import { type EditorProps, listOf, unlessEmpty } from './props';

export function ModelEditor({ value, siblings, onChange }: EditorProps) {
  return <ModelPicker config={{ ...siblings, model: value }} onChange={(name) => onChange(name || undefined)} />;
}

const ENDPOINT = aiModel.fields.filter(({ editor }) => editor !== 'fallbacks');

/** An entry is another model of the same provider, or a whole other provider. */
export function FallbacksEditor({ field, value, siblings, onChange }: EditorProps) {
  const entries = listOf(value);
  const other = (
    <Button size="sm" icon={Plus} onClick={() => onChange([...entries, { provider: 'ollama' }])}>
      Another provider
    </Button>
  );
  return (
    <Items<unknown>
      ordered
      tall
      label={field.label}
      items={entries}
      blank=""
      actions={other}
      onChange={(next) => onChange(unlessEmpty(next))}
    >
      {(entry, change, label) =>
        isObject(entry) ? (
          <>
            <p className="flex-1 text-muted text-xs leading-8">At another provider</p>
            <fieldset aria-label={label} className={`${INSET} order-last w-full`}>
              <Parts fields={ENDPOINT} value={entry} onChange={change} />
            </fieldset>
          </>
        ) : (
          <Labelled label={label} className="min-w-0 flex-1 [&>label]:sr-only">
            <ModelPicker config={{ ...siblings, model: entry }} onChange={change} />
          </Labelled>
        )
      }
    </Items>
  );
}
