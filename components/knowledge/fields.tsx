// The parts of a store's form, which making one and changing one share.
import type { ComponentProps } from 'react';
import { asText, fieldOf, type JsonObject } from '@/lib/json';
import type { Settings } from '@/lib/services/knowledge/ingestion/schema';
import type { ApiError } from '../api/client';
import { EndpointFields } from '../models/endpoint-fields';
import { LookupInput } from '../models/lookup-input';
import { modelLookup } from '../models/offered';
import { Price } from '../models/price';
import { OFFERED, PROVIDERS } from '../models/providers';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { Input, Select } from '../ui/input';

export interface PartProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  error?: ApiError | null;
}

export const EMBEDDERS = PROVIDERS.filter(({ value }) => value !== 'anthropic');

type NumberInputProps = PartProps<number | undefined> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>;

/** It keeps the text as it is typed, so that `0.` and `0.0` can be passed on the way to `0.05`. */
function NumberInput({ value, onChange, ...input }: Omit<NumberInputProps, 'error'>) {
  return (
    <Input
      {...input}
      type="number"
      defaultValue={value}
      onChange={({ target }) => onChange(target.value === '' ? undefined : target.valueAsNumber)}
    />
  );
}

export function ModelFields({ value: config, onChange, bound }: PartProps<JsonObject> & { bound?: boolean }) {
  const { provider, model, price } = config;
  const change = (name: string, value: unknown) => onChange({ ...config, [name]: value || undefined });
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <EndpointFields
        config={config}
        providers={EMBEDDERS}
        kind="embeddings"
        onChange={(to) => onChange(bound ? { ...to, model } : to)}
      />
      <Field
        label="Embedding model"
        help={
          bound ? 'Fixed, since the store holds vectors of this model.' : 'It cannot change once something is added.'
        }
      >
        {bound ? (
          <Input readOnly value={asText(model)} />
        ) : (
          <LookupInput
            noun="models"
            lookup={modelLookup(config, 'embeddings')}
            value={asText(model ?? '')}
            onChange={(name) => change('model', name)}
          />
        )}
        {provider === OFFERED && Boolean(model) && <Price config={config} />}
      </Field>
      {provider !== OFFERED && (
        <Field label="Your price, in dollars per million tokens">
          <NumberInput
            key={asText(provider)}
            min={0}
            step="any"
            placeholder="Optional"
            value={fieldOf(price, 'inputUsdPerMillion') as number | undefined}
            onChange={(usd) =>
              change('price', usd !== undefined && { inputUsdPerMillion: usd, outputUsdPerMillion: 0 })
            }
          />
          {Boolean(model) && !price && <Price config={config} />}
        </Field>
      )}
    </div>
  );
}

export type Chunking = Partial<Settings['chunking']>;

export function ChunkingFields({ value, onChange, error = null }: PartProps<Chunking>) {
  return (
    <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
      <Field label="Split by" className="max-sm:col-span-2">
        <Select value={value.by} onChange={({ target }) => onChange({ ...value, by: target.value as Chunking['by'] })}>
          <option value="paragraphs">Paragraphs</option>
          <option value="sentences">Sentences</option>
          <option value="characters">Characters</option>
        </Select>
      </Field>
      <Field label="Chunk size" help="In characters." error={fieldError(error, 'chunking.size')}>
        <NumberInput placeholder="1000" value={value.size} onChange={(size) => onChange({ ...value, size })} />
      </Field>
      <Field label="Overlap" help="In characters." error={fieldError(error, 'chunking.overlap')}>
        <NumberInput placeholder="100" value={value.overlap} onChange={(overlap) => onChange({ ...value, overlap })} />
      </Field>
    </div>
  );
}

export function BudgetFields({ value, onChange, error = null }: PartProps<Settings['budget']>) {
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <Field label="Budget, in dollars a month" error={fieldError(error, 'budget.usd')}>
        <NumberInput
          step="any"
          placeholder="No limit"
          value={value.usd}
          onChange={(usd) => onChange({ ...value, usd })}
        />
      </Field>
      <Field label="Budget, in tokens a month" error={fieldError(error, 'budget.tokens')}>
        <NumberInput
          placeholder="No limit"
          value={value.tokens}
          onChange={(tokens) => onChange({ ...value, tokens })}
        />
      </Field>
    </div>
  );
}

/** Whether one of these parts shows the error at its own field. */
export const isShownAtField = ({ field = '' }: ApiError) => /^(name$|chunking\.|budget\.)/.test(field);
