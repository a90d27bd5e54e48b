import { field } from '@/lib/graph/fields';

const help = "This step's calls never take the whole run's total past it.";

/** For the config of every node that calls a model. */
export const budgetFields = {
  budgetUsd: field.number('Budget', { min: 0, unit: 'US dollars', advanced: true, help }).optional(),
  budgetTokens: field.integer('Token budget', { min: 0, unit: 'tokens', advanced: true, help }).optional(),
};
