import { useState } from 'react';
import { decimal, parseDecimal } from '@/lib/money';
import type { PlanView } from '@/lib/services/plans/schema';
import { ApiError, api } from '../api/client';
import { useAction } from '../api/queries';
import { Field } from '../ui/field';
import { fieldError } from '../ui/form';
import { FormDialog } from '../ui/form-dialog';
import { Input, Switch } from '../ui/input';

/** Each is typed as a decimal, and sent as a whole number of its smallest unit. */
const AMOUNTS = {
  baseFeeCents: { label: 'Base fee ($ a month)', places: 2, help: 'Shared out by the day in a part of a month.' },
  graceDays: { label: 'Grace period (days)', places: 0, help: 'How long runs go on without a paid subscription.' },
  runPriceMicros: {
    label: 'Price per run ($)',
    places: 6,
    help: 'Beyond those included. Tests, Copilot and ingestions are free.',
  },
  includedRuns: { label: 'Included runs', places: 0, help: 'Free each month.' },
  markupBasisPoints: { label: 'Markup on models (%)', places: 2, help: 'On the list price of the models you offer.' },
  includedModelCents: { label: 'Included model usage ($)', places: 2, help: 'Free each month, markup included.' },
};
type Amount = keyof typeof AMOUNTS;
const NAMES = Object.keys(AMOUNTS) as Amount[];

function read(field: Amount, text: string): number {
  const { places } = AMOUNTS[field];
  const amount = parseDecimal(text, places);
  if (amount !== undefined) return amount;
  const message = places ? `Give a number such as 12.5, with up to ${places} decimal places.` : 'Give a whole number.';
  throw new ApiError(400, { code: 'INVALID_REQUEST', message, field });
}

function shown(field: Amount, plan: PlanView | undefined): string {
  if (!plan) return field === 'graceDays' ? '7' : '';
  return AMOUNTS[field].places ? decimal(plan[field], AMOUNTS[field].places) : `${plan[field]}`;
}

export function PlanForm({ plan, onClose }: { plan: PlanView | undefined; onClose: () => void }) {
  const [needsSubscription, setNeedsSubscription] = useState(plan?.needsSubscription ?? true);
  const save = useAction(
    async (values: Record<Amount | 'name', string>) => {
      const amounts = Object.fromEntries(NAMES.map((field) => [field, read(field, values[field])]));
      const body = { name: values.name, needsSubscription, ...amounts };
      await (plan ? api.put(`/console/plans/${plan.id}`, body) : api.post('/console/plans', body));
    },
    { refresh: ['/console', '/billing'], inlineError: true, onSuccess: onClose },
  );
  return (
    <FormDialog
      wide
      title={plan ? `Edit “${plan.name}”` : 'New plan'}
      description={plan && 'Its workspaces get the new terms from now on. What they have used keeps its price.'}
      names={['name', ...NAMES]}
      action={save}
      submit={plan ? 'Save plan' : 'Create plan'}
      onClose={onClose}
    >
      <Field label="Name" error={fieldError(save.error, 'name')}>
        <Input name="name" required autoComplete="off" defaultValue={plan?.name} />
      </Field>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        {NAMES.map((field) => (
          <Field
            key={field}
            label={AMOUNTS[field].label}
            help={AMOUNTS[field].help}
            error={fieldError(save.error, field)}
          >
            <Input
              name={field}
              inputMode="decimal"
              placeholder="0"
              autoComplete="off"
              defaultValue={shown(field, plan)}
            />
          </Field>
        ))}
      </div>
      <Field
        inline
        label="Needs a subscription"
        help="With Stripe set up, new runs stop after the grace period unless it is paid. Switch this off for clients whom you invoice yourself."
      >
        <Switch checked={needsSubscription} onCheckedChange={setNeedsSubscription} />
      </Field>
    </FormDialog>
  );
}
