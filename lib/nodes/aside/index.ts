import { ParserPool } from '@/lib/documents/parser/pool';
import { hasCode, MillraceError } from '@/lib/errors';
import { isLongerThan, stringifyStepwise } from '@/lib/json-stepwise';
import { LIMITS } from '@/lib/limits';
import { turns } from '@/lib/platform/turns';
import type { Step } from '../runner';
import { type Job, jobs } from './jobs';
import type { Offered } from './main';

/** A job takes about 10 ms over this much at most. */
const inlineCharacters = (job: Job) => (job === 'readJson' ? 30_000 : 100_000);

/** Its own, so that a step does not wait behind a long OCR. */
const calculators = new ParserPool<Offered>(
  { seconds: LIMITS.documentSeconds, memoryBytes: LIMITS.documentMemoryBytes },
  new URL('./calculator.js', import.meta.url),
);

type Result<Name extends Job> = ReturnType<(typeof jobs)[Name]>;

export const isLarge = (job: Job, input: unknown) => isLongerThan(input, inlineCharacters(job));

/** The pool speaks of documents. */
function inStepTerms(job: Job, error: unknown): never {
  if (hasCode(error, 'DOCUMENT_DAMAGED')) throw new Error(`The calculator failed at ${job}.`);
  if (!hasCode(error, 'DOCUMENT_TOO_LARGE')) throw error;
  throw new MillraceError('VALUE_TOO_LARGE', 'The input needs more time or memory than a step has. Take it in parts.');
}

/** Does a job at once, or in another process if its input is large, so that no other run waits for it. */
export function calculate<Name extends Job>(
  job: Name,
  input: Parameters<(typeof jobs)[Name]>[0],
  step: Pick<Step, 'workspaceId' | 'signal'>,
): Result<Name> | Promise<Result<Name>> {
  if (!isLarge(job, input)) return jobs[job](input as never) as Result<Name>;
  const written = async () => ({ name: 'The input', job, json: await turns.finish(step, stringifyStepwise(input)) });
  return calculators.run('calculate', written, step).catch((error) => inStepTerms(job, error)) as Promise<Result<Name>>;
}

/** Like `then`, but a result that is already there stays no promise, so that its step ends in the same turn. */
export const andThen = <Value, Output>(value: Value | Promise<Value>, next: (value: Value) => Output) =>
  value instanceof Promise ? value.then(next) : next(value);
