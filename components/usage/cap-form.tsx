import type { ReactNode } from 'react';
import type { CapView } from '@/lib/services/caps/schema';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import { SubmitOrCancel } from '../ui/dialog';
import { Field } from '../ui/field';
import { Form, fieldError } from '../ui/form';
import { Input } from '../ui/input';
import { toast } from '../ui/toast';

interface CapFormProps {
  scope: string;
  cap?: CapView;
  onDone(): void;
  /** Fields above the amounts. */
  children?: ReactNode;
}

const amountOf = (text: string) => (text === '' ? null : Number(text));

export function CapForm({ scope, cap, onDone, children }: CapFormProps) {
  const save = useAction(
    ({ usd, tokens }: Record<'usd' | 'tokens', string>) =>
      api.put(`/caps/${scope}`, { usd: amountOf(usd), tokens: amountOf(tokens) }),
    {
      refresh: ['/caps'],
      inlineError: true,
      onSuccess() {
        toast.success('The cap is saved.');
        onDone();
      },
    },
  );
  const isDaily = cap?.kind === 'channel';
  const period = isDaily ? 'a day' : 'a month';
  return (
    <Form names={['usd', 'tokens']} error={save.error} onSubmit={save.mutate}>
      {children}
      <Field
        label={`Dollars ${period}`}
        help="At each model's price, which an editor can set on its node."
        error={fieldError(save.error, 'usd')}
      >
        <Input name="usd" type="number" min={0} step="any" placeholder="No limit" defaultValue={cap?.usd ?? ''} />
      </Field>
      <Field
        label={`Tokens ${period}`}
        help={
          isDaily
            ? 'For models that are free, or whose price is unknown.'
            : 'Whatever the price. With dollars alone, a model whose price is unknown is refused.'
        }
        error={fieldError(save.error, 'tokens')}
      >
        <Input name="tokens" type="number" min={0} placeholder="No limit" defaultValue={cap?.tokens ?? ''} />
      </Field>
      <p className="text-muted text-xs">With both empty, the cap is off.</p>
      <SubmitOrCancel onCancel={onDone} busy={save.isPending}>
        Save
      </SubmitOrCancel>
    </Form>
  );
}
