import { MillraceError } from '@/lib/errors';
import type { WorkflowFile } from '@/lib/graph/workflow';
import { meets, passRateOf } from '@/lib/pass-rate';
import type { Reader } from '@/lib/platform/database';
import { footingOf } from './footing';
import type { TestSetView } from './schema';
import { toTrialView } from './views';

function obstacleOf({ requiredPassRate, cases, trial }: Omit<TestSetView, 'obstacle'>): string | null {
  if (requiredPassRate === null || (cases > 0 && trial && meets(trial, requiredPassRate))) return null;
  const need = `Publishing needs ${requiredPassRate}% of the test cases to pass`;
  if (cases === 0) return `${need}, and there are none. Add one, or drop the requirement.`;
  if (!trial)
    return `${need}, and these cases have not been run on this draft since it, its variables or its sub-workflows changed. Run them.`;
  return `${need}, and ${trial.passed} of ${trial.total} did (${passRateOf(trial)}).`;
}

/** How the file stands with the workflow's cases. Only the latest result counts. */
export async function standingOf(tables: Reader, workflowId: string, file: WorkflowFile): Promise<TestSetView> {
  const set = await tables.testSet.findFirst({ where: { workflowId } });
  if (!set) return { requiredPassRate: null, cases: 0, trial: null, obstacle: null };
  const digest = await footingOf(tables, workflowId, file);
  const trial = await tables.trial.findFirst({
    where: { workflowId, kind: 'cases', status: 'finished', digest, setRevision: set.revision },
    orderBy: { id: 'desc' },
  });
  const cases = await tables.testCase.count({ where: { workflowId } });
  const standing = { requiredPassRate: set.requiredPassRate, cases, trial: trial && toTrialView(trial) };
  return { ...standing, obstacle: obstacleOf(standing) };
}

/** For the transaction that makes a new version. */
export async function demandPassRate(tables: Reader, workflowId: string, file: WorkflowFile): Promise<void> {
  const { obstacle } = await standingOf(tables, workflowId, file);
  if (obstacle) throw new MillraceError('TESTS_NOT_PASSED', obstacle);
}
