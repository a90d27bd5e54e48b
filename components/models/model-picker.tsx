import { CircleCheck } from 'lucide-react';
import { asText, type JsonObject } from '@/lib/json';
import { useAction } from '../api/queries';
import { formatDuration } from '../format';
import { Button } from '../ui/button';
import { Notice } from '../ui/states';
import { testModel } from './calls';
import { LookupInput } from './lookup-input';
import { modelLookup } from './offered';
import { Price } from './price';

interface ModelPickerProps {
  /** Of an AI Model node. */
  config: JsonObject;
  /** Where only a chat model will do. */
  kind?: 'chat';
  onChange(model: string): void;
}

/** A model's name, with the provider's own list, its price, and a way to try it. */
export function ModelPicker({ config, kind, onChange }: ModelPickerProps) {
  const { model } = config;
  const test = useAction(testModel, { inlineError: true });
  const outcome = JSON.stringify(test.variables) === JSON.stringify(config) ? test : undefined;
  return (
    <div className="grid min-w-0 flex-1 grid-cols-1 gap-1.5">
      <div className="flex gap-1.5">
        <LookupInput noun="models" lookup={modelLookup(config, kind)} value={asText(model ?? '')} onChange={onChange} />
        <Button
          aria-label="Test the model"
          title="Makes one chat call of a few tokens"
          disabled={!model}
          busy={outcome?.isPending}
          onClick={() => test.mutate(config)}
        >
          Test
        </Button>
      </div>
      {Boolean(model) && <Price config={config} />}
      <div role="status" className="text-xs empty:hidden">
        {outcome?.data && (
          <p className="flex items-center gap-1.5 text-success">
            <CircleCheck aria-hidden className="size-3.5" />
            It answered in {formatDuration(outcome.data.milliseconds)}.
          </p>
        )}
        {outcome?.error && <Notice>{outcome.error.message}</Notice>}
      </div>
    </div>
  );
}
