import { hasCode } from '@/lib/errors';
import type { Execution } from './execution';

/** The run with which a line of re-runs began. */
export interface FirstRun {
  id: string;
  isTest: boolean;
}

const found = new WeakMap<Execution, Promise<FirstRun>>();

async function trace({ workspace: { runs }, history, lease }: Execution): Promise<FirstRun> {
  let { id } = lease.run;
  if (!history.basedOn) return { id, isTest: lease.run.trigger === 'test' };
  for (let base: string | undefined = history.basedOn; base; base = (await runs.history(id)).history.basedOn) id = base;
  // Retention may have removed it.
  const run = await runs.get(id).catch((error) => (hasCode(error, 'NOT_FOUND') ? undefined : Promise.reject(error)));
  return { id, isTest: run?.trigger === 'test' };
}

export async function firstRunOf(execution: Execution): Promise<FirstRun> {
  const first = found.get(execution) ?? trace(execution);
  await first;
  found.set(execution, first);
  return first;
}
