import { z } from 'zod';
import type { ErrorPolicy } from '@/lib/graph/workflow';
import { Untranslatable } from '../translation';
import { flag, group, rowsOf, text } from './document';
import type { Outcome, Step } from './step';

const MOST_RETRIES = 3;

/** The editor saves a list or an object as JSON text, and may save a number as text too. */
function defaultOf({ key, type, value }: { key: string; type: string; value?: unknown }): [string, unknown] {
  if (type === 'string' || typeof value !== 'string') return [key, value ?? null];
  try {
    return [key, JSON.parse(value)];
  } catch {
    throw new Untranslatable(`The default value of ${key} is not of its type.`);
  }
}

export function errorPolicyOf(step: Step, { standIn }: Outcome): ErrorPolicy | undefined {
  const { error_strategy, default_value, retry_config } = step.settings({
    error_strategy: text,
    default_value: rowsOf({ key: text, type: text, value: z.unknown().optional() }),
    retry_config: group({ retry_enabled: flag, max_retries: z.coerce.number().int().min(0).default(0) }),
  });
  const wanted = retry_config.retry_enabled ? retry_config.max_retries : 0;
  if (wanted > MOST_RETRIES)
    step.remarks.push(`It is retried ${MOST_RETRIES} times, which is the most, and not ${wanted}.`);
  const retries = wanted > 0 ? { retries: Math.min(wanted, MOST_RETRIES) } : undefined;
  if (error_strategy === 'fail-branch') return { ...retries, then: 'route' };
  if (error_strategy !== 'default-value') return retries;
  if (!standIn) throw new Untranslatable('Its default values for a failure have no counterpart here.');
  return { ...retries, then: 'stand-in', standIn: standIn(Object.fromEntries(default_value.map(defaultOf))) };
}
