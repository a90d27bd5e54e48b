import { isInside, outerAddress } from '@/lib/engine/address';
import type { StepState } from '@/lib/services/runs/schema';

/** Where a reader would look first: the innermost failure of a failed run, else the last step at the top level. */
export function mostTelling(steps: Iterable<StepState>, runFailed: boolean): string | undefined {
  const all = [...steps];
  const top = all.filter(({ address }) => !address.includes('/'));
  const isFatal = ({ status, port }: StepState) => status === 'failed' && port === null;
  let failure = runFailed ? top.findLast(isFatal)?.address : undefined;
  if (failure === undefined) return top.at(-1)?.address;
  for (const step of all) if (isFatal(step) && isInside(step.address, failure)) failure = step.address;
  return failure;
}

/** Of one node's steps, a failed one, or else the last. */
export const tellingPass = (passes: StepState[]) => passes.find(({ status }) => status === 'failed') ?? passes.at(-1);

/** The step that a pass, a round or a tool call is part of. A step is its own. */
export const stepAddressOf = (address: string) => outerAddress(`${address}/`);
