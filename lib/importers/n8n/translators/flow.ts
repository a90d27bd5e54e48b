import { Untranslatable } from '../../translation';
import { braced, sourceOf } from '../shape';
import type { Step, Translator } from '../step';
import { branch, listOf } from '../streams';
import { fixed, lacks, objectAt, optionsOf, rowsAt } from '../values';
import { conditionOf } from './conditions';
import { merge } from './merge';

function beginBranching(step: Step, since: number): void {
  if (step.version < since) throw lacks(`version ${step.version} of this node`);
  if (step.node.alwaysOutputData) throw lacks('"Always Output Data" on a node that branches');
  if (step.goesOn) throw lacks('going on after an error in a node that branches');
  step.each();
}

const decide: Translator = (step) => {
  beginBranching(step, 2);
  step.add('condition', { when: conditionOf(step, step.parameters.conditions) });
  return [branch(step.at, 'true'), branch(step.at, 'false')];
};

const route: Translator = (step) => {
  beginBranching(step, 3);
  const { mode, rules, options } = step.parameters;
  if (fixed(mode, 'rules') !== 'rules') throw lacks('a Switch by expression');
  const { fallbackOutput } = optionsOf(
    options,
    'fallbackOutput',
    'renameFallbackOutput',
    'ignoreCase',
    'looseTypeValidation',
  );
  const rows = rowsAt(rules, 'values');
  const cases = rows.map(({ outputKey }, index) => `${index} ${fixed(outputKey, '')}`.trim().slice(0, 100));
  const fallback = fixed(fallbackOutput, 'none');
  const tests = rows.map(
    ({ conditions }, index) => `${conditionOf(step, conditions)} ? ${JSON.stringify(cases[index])} : `,
  );
  step.add('switch', { value: braced(tests.join('') + JSON.stringify(cases[Number(fallback)] ?? '')), cases });
  return [...cases, ...(fallback === 'extra' ? ['default'] : [])].map((port) => branch(step.at, port));
};

const SECONDS = new Map(Object.entries({ seconds: 1, minutes: 60, hours: 3600, days: 86_400 }));

const wait: Translator = (step) => {
  const { resume, amount, unit } = step.parameters;
  const isOld = step.version < 1.1;
  const factor = SECONDS.get(fixed(unit, isOld ? 'hours' : 'seconds'));
  if (fixed(resume, 'timeInterval') !== 'timeInterval' || !factor) throw lacks('this way to resume');
  const seconds = fixed(amount, isOld ? 1 : 5) * factor;
  step.all();
  step.add('wait', { seconds });
  return [step.at];
};

/** Loop Over Items. Its first outlet has its items only once the wires that lead back are known. */
const loop: Translator = (step) => {
  const { batchSize, options } = step.parameters;
  if (step.version < 3) throw lacks(`version ${step.version} of this node`);
  optionsOf(options);
  const size = Math.max(1, Math.floor(fixed(batchSize, 1)));
  const { streams } = step.job;
  const whole = streams.gather(step.at);
  if (whole.scope || whole.isParted)
    throw new Untranslatable('n8n runs this loop several times, and keeps its place between them.');
  const list = listOf(whole);
  const batches =
    size === 1 ? list : `${list}.flatMap((row, at) => at % ${size} ? [] : [${list}.slice(at, at + ${size})])`;
  const pass = streams.open(whole, batches, true, { id: step.id, label: step.node.name });
  step.remark('Every item gets its pass. In n8n the loop ends at a pass that leads nothing back to it.');
  return [undefined, size === 1 ? pass : { ...pass, items: { list: pass.from } }];
};

const callWorkflow: Translator = (step) => {
  const { source, workflowId, workflowInputs, mode, options } = step.parameters;
  if (fixed(source, 'database') !== 'database') throw lacks('a workflow that is written into a node');
  if (objectAt(options).waitForSubWorkflow === false) throw lacks('a call that does not wait');
  const isSingle = 'one' in step.at.items && step.at.scope?.perRun !== false;
  if (fixed(mode, 'once') === 'once' && !isSingle) throw lacks('a call that passes several items at once');
  const item = step.each();
  const given = Object.entries(objectAt(workflowInputs, 'value'));
  const input = given.length > 0 ? step.read.fields(given) : braced(sourceOf(item));
  step.remark('Import and publish the workflow that it calls, and choose it here.');
  return step.many(`[${step.add('call-workflow', { workflow: calledWorkflow(workflowId), input })}].flat()`);
};

/** Marked, so that a file cannot name one of the workspace's workflows. */
export const calledWorkflow = (raw: unknown) => `n8n-${fixed(raw, '').replace(/[^\w-]/g, '')}`;

const stop: Translator = (step) => {
  const { errorType, errorMessage } = step.parameters;
  if (fixed(errorType, 'errorMessage') !== 'errorMessage') throw lacks('an error that is an object');
  step.each();
  step.add('set', { values: step.read.text(errorMessage) }, 'message');
  step.add('code', { code: 'throw new Error($json);' });
  return [undefined];
};

export const FLOW: Record<string, Translator> = {
  if: decide,
  filter: (step) => decide(step).slice(0, 1),
  switch: route,
  merge,
  splitInBatches: loop,
  wait,
  noOp: (step) => [step.at],
  executeWorkflow: callWorkflow,
  stopAndError: stop,
};
