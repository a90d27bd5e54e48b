import { CircleCheck } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import type { ModelTestView } from '@/lib/services/models/schema';
import type { OfferView } from '@/lib/services/operator/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { formatDuration } from '../format';
import { OWN_PROVIDERS } from '../models/providers';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input, Select } from '../ui/input';

export const KINDS = { chat: 'Chat', embeddings: 'Embeddings' };
export const AUDIENCES = { all: 'Every workspace', granted: 'Chosen workspaces' };

const INPUT = 'price.inputUsdPerMillion';
const OUTPUT = 'price.outputUsdPerMillion';
const NAMES = [
  'name',
  'kind',
  'description',
  'audience',
  'provider',
  'baseUrl',
  'apiKey',
  'model',
  INPUT,
  OUTPUT,
  'maxTokens',
] as const;
type Name = (typeof NAMES)[number];

function requestOf({ name, [INPUT]: input, [OUTPUT]: output, maxTokens, ...rest }: Record<Name, string>) {
  const body = {
    ...rest,
    baseUrl: rest.baseUrl.trim() || undefined,
    apiKey: rest.apiKey || undefined,
    price: { inputUsdPerMillion: Number(input), outputUsdPerMillion: Number(output) },
    maxTokens: Number(maxTokens) || undefined,
  };
  return { path: `/console/models/${encodeURIComponent(name.trim())}`, body };
}

export const optionsOf = (titles: Record<string, string>) =>
  Object.entries(titles).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

interface OfferFormProps {
  offer: OfferView | undefined;
  /** The names that a new offer must not replace. */
  taken: string[];
  onClose(): void;
}

export function OfferForm({ offer, taken, onClose }: OfferFormProps) {
  const [kind, setKind] = useState<string>(offer?.kind ?? 'chat');
  const [isTest, setIsTest] = useState(false);
  const send = useAction(
    async (values: Record<Name, string>) => {
      const { path, body } = requestOf(values);
      if (isTest) return api.post<ModelTestView>(`${path}/test`, body);
      await api.put(path, body);
      onClose();
    },
    { refresh: ['/console/models', '/models'], inlineError: true },
  );
  const input = (name: Name, label: string, props: ComponentProps<'input'>, help?: string) => (
    <Field label={label} help={help} error={fieldError(send.error, name)}>
      <Input name={name} autoComplete="off" spellCheck={false} {...props} />
    </Field>
  );
  const usd = { type: 'number', min: 0, step: 'any', required: true };
  const refuseTaken: ComponentProps<'input'>['onChange'] = ({ target }) =>
    target.setCustomValidity(taken.includes(target.value.trim()) ? 'A model of this name is offered already.' : '');
  return (
    <Dialog open guarded wide onOpenChange={onClose} title={offer ? `Edit ${offer.name}` : 'Offer a model'}>
      <Form names={[...NAMES]} error={send.error} onSubmit={send.mutate}>
        <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
          {input(
            'name',
            'Name',
            { required: true, readOnly: Boolean(offer), defaultValue: offer?.name, onChange: refuseTaken },
            'What workflows call it. It cannot change.',
          )}
          {input(
            'description',
            'Description',
            { defaultValue: offer?.description, spellCheck: true },
            'Shown in the model picker.',
          )}
          <Field label="Kind">
            <Select name="kind" value={kind} onChange={({ target }) => setKind(target.value)}>
              {optionsOf(KINDS)}
            </Select>
          </Field>
          <Field label="For" help="Choose workspaces, and cap them, on their own pages.">
            <Select name="audience" required defaultValue={offer?.audience ?? ''}>
              {!offer && <option value="">Choose…</option>}
              {optionsOf(AUDIENCES)}
            </Select>
          </Field>
          <Field label="Provider" error={fieldError(send.error, 'provider')}>
            <Select name="provider" defaultValue={offer?.provider ?? 'openai'}>
              {optionsOf(Object.fromEntries(OWN_PROVIDERS.map(({ value, label }) => [value, label])))}
            </Select>
          </Field>
          {input('model', 'Model at the provider', { required: true, defaultValue: offer?.model })}
          {input('baseUrl', 'Base URL', { defaultValue: offer?.baseUrl, placeholder: 'Its usual address' })}
          {input('apiKey', 'API key', {
            type: 'password',
            autoComplete: 'new-password',
            placeholder: offer?.hasKey ? 'Stored. Leave empty to keep it' : '',
          })}
          {input(
            INPUT,
            'Input price',
            { ...usd, defaultValue: offer?.price.inputUsdPerMillion },
            'Dollars per million tokens.',
          )}
          {kind === 'chat' && (
            <>
              {input(
                OUTPUT,
                'Output price',
                { ...usd, defaultValue: offer?.price.outputUsdPerMillion },
                'Dollars per million tokens.',
              )}
              {input(
                'maxTokens',
                'Longest reply',
                { type: 'number', min: 16, defaultValue: offer?.maxTokens ?? 4096 },
                'In tokens, reasoning included.',
              )}
            </>
          )}
        </div>
        <p role="status" className="flex items-center gap-1.5 text-success empty:hidden">
          {send.data && (
            <>
              <CircleCheck aria-hidden className="size-4" />
              It answered in {formatDuration(send.data.milliseconds)}.
            </>
          )}
        </p>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={send.isPending && !isTest} onClick={() => setIsTest(false)}>
            Save
          </Button>
          <Button
            type="submit"
            className="-order-1 mr-auto"
            busy={send.isPending && isTest}
            onClick={() => setIsTest(true)}
          >
            Test
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
