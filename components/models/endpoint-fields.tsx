import { hostFor } from '@/lib/graph/credentials/destinations';
import { asText, type JsonObject } from '@/lib/json';
import { Field } from '../ui/field';
import { Input, Select } from '../ui/input';
import { KeyPicker } from './key-picker';
import { useOffers } from './offered';
import { keyNameFor, OFFERED, PROVIDERS } from './providers';

interface EndpointFieldsProps {
  /** Of an AI Model node. */
  config: JsonObject;
  providers?: typeof PROVIDERS;
  kind?: 'chat' | 'embeddings';
  onChange(config: JsonObject): void;
}

/** The provider, its address and its key, as three cells of a grid. An offered model has only the first. */
export function EndpointFields({ config, providers = PROVIDERS, kind = 'chat', onChange }: EndpointFieldsProps) {
  const { provider, baseUrl, apiKey } = config;
  const hasOffers = Boolean(useOffers(kind)?.length) || provider === OFFERED;
  const shown = providers.filter(({ value }) => value !== OFFERED || hasOffers);
  return (
    <>
      <Field label="Provider">
        {/* Nothing else is kept, because a key is only for the provider that issued it. */}
        <Select value={asText(provider)} onChange={({ target }) => onChange({ provider: target.value })}>
          {shown.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {provider !== OFFERED && (
        <>
          <Field label="Base URL">
            <Input
              spellCheck={false}
              placeholder={provider === 'generic-url' ? 'https://models.example.com/v1' : 'Its usual address'}
              value={asText(baseUrl ?? '')}
              onChange={({ target }) => onChange({ ...config, baseUrl: target.value || undefined })}
            />
          </Field>
          <Field label="API key">
            <KeyPicker
              name={keyNameFor(provider)}
              host={hostFor(config)}
              value={asText(apiKey ?? '')}
              onChange={(key) => onChange({ ...config, apiKey: key })}
            />
          </Field>
        </>
      )}
    </>
  );
}
