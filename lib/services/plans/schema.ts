import { z } from 'zod';
import type { Trigger } from '../runs/schema';

/** Runs that build or test a workflow, or fill a store. Their calls to the operator's models are billed all the same. */
export const UNBILLED_TRIGGERS: Trigger[] = ['test', 'trial', 'copilot', 'ingestion'];

const amount = (max: number, about: string) =>
  z.int('Give a whole number').min(0, 'It cannot be negative').max(max, 'That is too large').default(0).describe(about);

export const planInput = z.strictObject({
  name: z.string().trim().min(1, 'Give the plan a name').max(80),
  baseFeeCents: amount(1e8, 'For a whole month.'),
  includedRuns: amount(1e9, 'Free each month.'),
  runPriceMicros: amount(1e9, 'For each further run, in millionths of a dollar.'),
  includedModelCents: amount(1e8, 'Model usage that is free each month, markup included.'),
  markupBasisPoints: amount(1e6, "On the cost of the operator's models, in hundredths of a percent."),
  needsSubscription: z.boolean().default(true).describe('It has no effect unless Stripe is set up.'),
  graceDays: amount(365, 'How long runs go on without a subscription in good standing.').default(7),
});

export const planView = z.object({ id: z.string(), ...planInput.shape }).meta({ id: 'Plan' });

export const listedPlan = z.object({ ...planView.shape, isDefault: z.boolean(), workspaces: z.int() });

export const planChoice = z.strictObject({ planId: z.string().nullable().describe('Null for no plan.') });

export type PlanInput = z.infer<typeof planInput>;
export type PlanView = z.infer<typeof planView>;
export type ListedPlan = z.infer<typeof listedPlan>;
