// Drives the planner with the real pure runners and no I/O, finishing ready steps in any chosen order.
import { isGeneratorObject } from 'node:util/types';
import { expect } from 'vitest';
import { RUN } from '@/lib/engine/address';
import { History } from '@/lib/engine/history';
import { Loop } from '@/lib/engine/loop';
import { Plan } from '@/lib/engine/plan';
import { compile } from '@/lib/graph/compile';
import { workflowFile } from '@/lib/graph/workflow';
import { catalogue } from '@/lib/nodes/catalogue';
import { Branch } from '@/lib/nodes/runner';
import { runners } from '@/lib/nodes/runners';
import { allAtOnce } from '@/lib/stepwise';

export const check = (file) => compile(workflowFile.parse(file), catalogue);

/** Does stepwise work with no pause, and counts its steps. */
export function countingSteps(steps) {
  for (let count = 1; ; count++) {
    const { done, value } = steps.next();
    if (done) return { value, count };
  }
}

function perform(plan, task) {
  const inputs = () =>
    task.node.incoming.filter(task.frame.isLive).map(({ from }) => ({ node: from.id, value: task.outputOf(from) }));
  let result;
  try {
    result = runners.get(task.node.definition)(task.node.config(task), { input: task.input, inputs });
    if (isGeneratorObject(result)) result = allAtOnce(result);
  } catch (error) {
    return plan.fail(task, error);
  }
  if (result instanceof Loop) plan.repeat(task, result);
  else if (result instanceof Branch) plan.finish(task, result.output, { port: result.port });
  else plan.finish(task, result);
}

/** `segments` is the journal, committed after every step. Given a prefix of one, the run resumes from it. */
export function simulate(file, input = {}, { pick = () => 0, segments = [] } = {}) {
  const { graph, problems } = check(file);
  expect(problems.filter(({ blocking }) => blocking)).toEqual([]);
  const history = new History(() => 0);
  const journal = [...segments];
  const commit = () => journal.push(...[history.segments.take() ?? []].flat());
  for (const body of segments) history.load(body);
  if (segments.length === 0) history.add('opened', RUN, { variablesRevision: 0 }, input);
  commit();

  const plan = new Plan(
    history,
    { workflowId: 'workflow', graph },
    { runId: 'run', variable: (name) => name, credential: (name) => name },
  );
  const performed = [];
  const ready = [];
  while (!history.ended) {
    for (let task = plan.next(); task; task = plan.next()) ready.push(task);
    if (history.ended) break;
    expect(ready.length, 'the run is stuck').toBeGreaterThan(0);
    const [task] = ready.splice(pick(ready.length), 1);
    if (!task.open) continue;
    performed.push(task.address);
    perform(plan, task);
    commit();
  }
  const { status, output, error } = history.run;
  return { status, output, error, performed, history, segments: journal };
}
