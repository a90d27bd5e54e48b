import { useRouter } from 'next/navigation';
import { useRef, useState } from 'react';
import { hostFor } from '@/lib/graph/credentials/destinations';
import { ANY_HOST } from '@/lib/graph/credentials/hosts';
import { newAgentFile } from '@/lib/graph/editing/agent';
import type { SavedDraft } from '@/lib/services/workflows/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { testModel } from '../models/calls';
import { DEFAULT_MODEL } from '../models/default-model';
import { Price } from '../models/price';
import { keyNameFor, OFFERED } from '../models/providers';
import { storeSecret } from '../models/secrets';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Input, Select } from '../ui/input';
import { Notice } from '../ui/states';
import type { Source } from './connect';

/** Providers list their models of every kind together. Those not for chat, and Ollama's paid ones, are offered last. */
const UNLIKELY =
  /embed|minilm|bge-|rerank|whisper|transcribe|tts|audio|realtime|image|dall-e|sora|moderation|babbage|davinci|[:-]cloud$/i;

export function Finish({ source, names }: { source: Source; names: string[] }) {
  const router = useRouter();
  const offered = names.toSorted((a, b) => Number(UNLIKELY.test(a)) - Number(UNLIKELY.test(b)));
  // Where models cost money, the choice is left to the person.
  const [name, setName] = useState(
    source.provider === 'ollama' || (offered.length === 1 && source.provider === OFFERED) ? (offered[0] ?? '') : '',
  );
  const config = { ...source, model: name.trim() };
  const storedKey = useRef<string>(undefined);
  const finish = useAction(
    async () => {
      await testModel(config);
      const hosts = [hostFor(config) ?? ANY_HOST];
      if (source.apiKey) storedKey.current ??= await storeSecret(keyNameFor(source.provider), source.apiKey, hosts);
      const model = { ...config, apiKey: storedKey.current };
      await api.put(DEFAULT_MODEL, { model });
      return api.post<SavedDraft>('/workflows', newAgentFile('My first agent', model));
    },
    {
      inlineError: true,
      refresh: [DEFAULT_MODEL, '/credentials', '/workflows'],
      onSuccess: ({ id }) => router.push(`/workflows/${id}?panel=playground`),
    },
  );
  const control = {
    required: true,
    value: name,
    onChange: ({ target }: { target: { value: string } }) => setName(target.value),
  };
  return (
    <form
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        finish.mutate();
      }}
    >
      <Field label="Model">
        {offered.length > 0 ? (
          <Select {...control}>
            {!name && <option value="">Choose…</option>}
            {offered.map((offer) => (
              <option key={offer}>{offer}</option>
            ))}
          </Select>
        ) : (
          <Input {...control} spellCheck={false} placeholder="Its name at the provider" />
        )}
        {name && <Price config={config} />}
      </Field>
      {finish.error && <Notice>{finish.error.message}</Notice>}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Button type="submit" variant="primary" busy={finish.isPending || finish.isSuccess}>
          Test it and start chatting
        </Button>
        <p className="text-faint text-xs">It becomes the default model, which you can change in Settings.</p>
      </div>
    </form>
  );
}
