import { dollars } from '@/lib/money';
import { startOf } from '@/lib/months';
import type { ReconciledMonth } from '@/lib/services/billing/schema';
import type { PlanView } from '@/lib/services/plans/schema';
import { formatCount } from '../format';
import type { Tone } from '../ui/badge';

const monthName = new Intl.DateTimeFormat('en-US', { month: 'long', year: 'numeric', timeZone: 'UTC' });

export const formatMonth = (month: string) => monthName.format(startOf(month));

export const orDash = (cents: number | null) => (cents === null ? '–' : dollars(cents));

type Label = { label: string; tone: Tone };

const STATUSES: Record<string, Label> = {
  active: { label: 'Active', tone: 'success' },
  trialing: { label: 'On trial', tone: 'success' },
  past_due: { label: 'Payment overdue', tone: 'warning' },
  unpaid: { label: 'Unpaid', tone: 'danger' },
  paused: { label: 'Paused', tone: 'warning' },
  incomplete: { label: 'Awaiting payment', tone: 'warning' },
  canceled: { label: 'Cancelled', tone: 'neutral' },
};

export const statusOf = (status: string | null): Label =>
  STATUSES[status ?? ''] ?? { label: 'Not subscribed', tone: 'neutral' };

export const STATES: Record<ReconciledMonth['state'], Label> = {
  agrees: { label: 'Agrees', tone: 'success' },
  reporting: { label: 'Catching up', tone: 'info' },
  rejected: { label: 'Rejected', tone: 'danger' },
  invoiced: { label: 'Invoiced', tone: 'success' },
  carried: { label: 'Carried forward', tone: 'warning' },
  unsubscribed: { label: 'Not subscribed', tone: 'neutral' },
};

export function termsOf(plan: PlanView) {
  const included = (amount: number, text: string) => (amount > 0 ? `${text} included` : undefined);
  return [
    { name: 'Base fee', value: `${dollars(plan.baseFeeCents)} a month`, note: undefined },
    {
      name: 'Runs',
      value: `${dollars(plan.runPriceMicros, 6)} each`,
      note: included(plan.includedRuns, formatCount(plan.includedRuns)),
    },
    {
      name: 'Offered models',
      value: plan.markupBasisPoints ? `List price + ${plan.markupBasisPoints / 100}%` : 'List price',
      note: included(plan.includedModelCents, dollars(plan.includedModelCents)),
    },
  ];
}
