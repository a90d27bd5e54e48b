import { z } from 'zod';

import { member, Untranslatable } from '../../translation';
import { flag, group, listOf, namedSelectors, rowsOf, selector, text } from '../document';
import { fromJinja } from '../jinja';
import type { Step, Translator } from '../step';
import { asData, braced, markdownOf, typed, type Value, withoutFiles } from '../values';

/** What Node.js gives Dify's code, and the sandbox does not. */
const NODE_ONLY =
  /(?<![\w.$])(?:(?:require|fetch|setTimeout|atob|btoa)(?=\()|(?:Buffer|process|Intl|crypto)(?=\.\w)|(?<=new )(?:URL|URLSearchParams|TextEncoder|TextDecoder)\b)/;

export const answer: Translator = (step) => {
  const { scope, vertex } = step;
  const text = step.template(step.settings({ answer: z.coerce.string() }).answer, markdownOf);
  if (vertex.before & scope.answers || vertex.parentId)
    step.remarks.push('A blank line comes between it and the answer before it.');
  scope.answers |= vertex.bit;
  return {
    type: 'message',
    config: { text: text || braced('""') },
    outputs: { answer: typed('string', `${step.id}.text`) },
  };
};

function valuesOf(step: Step, rows: z.output<typeof namedSelectors>, check = (value: Value) => value) {
  return Object.fromEntries(
    rows.map(({ variable, value_selector }) => {
      const value = step.find(value_selector);
      return [variable, value ? asData(check(value)) : null];
    }),
  );
}

/** A Set, until the whole graph shows whether it may end the run. */
export const end: Translator = (step) => ({
  type: 'set',
  config: { values: valuesOf(step, step.settings({ outputs: namedSelectors }).outputs) },
});

export const template: Translator = (step) => {
  const { template, variables } = step.settings({ template: text, variables: namedSelectors });
  return {
    type: 'set',
    config: { values: { output: fromJinja(template, variables, step) } },
    outputs: { output: typed('string', `${step.id}.output`) },
    standIn: (defaults) => defaults,
  };
};

export const aggregator: Translator = (step) => {
  const candidates = { output_type: text, variables: listOf(selector) };
  const { advanced_settings, ...only } = step.settings({
    ...candidates,
    advanced_settings: group({ group_enabled: flag, groups: rowsOf({ ...candidates, group_name: text }) }),
  });
  const firstOf = ({ variables }: typeof only) =>
    braced([...variables.flatMap((path) => step.find(path)?.source ?? []), 'null'].join(' ?? '));
  const given = (type: string, path: string) => ({ ...typed(type, step.id + path), mayLack: true });
  if (!advanced_settings.group_enabled)
    return {
      type: 'set',
      config: { values: { output: firstOf(only) } },
      outputs: { output: given(only.output_type, '.output') },
    };
  const { groups } = advanced_settings;
  return {
    type: 'set',
    config: { values: Object.fromEntries(groups.map((one) => [one.group_name, { output: firstOf(one) }])) },
    outputs: Object.fromEntries(
      groups.flatMap(({ group_name: name, output_type }) => [
        [name, given('object', member(name))],
        [`${name}.output`, given(output_type, `${member(name)}.output`)],
      ]),
    ),
  };
};

export const code: Translator = (step) => {
  if (step.vertex.data.code_language !== 'javascript')
    throw new Untranslatable('It is Python, and code here is JavaScript.');
  const settings = step.settings({
    code: text,
    variables: namedSelectors,
    outputs: z.record(z.string(), z.object({ type: text })),
  });
  const [needed] = NODE_ONLY.exec(settings.code) ?? [];
  if (needed) throw new Untranslatable(`It uses ${needed}, which the sandbox here does not have.`);
  const code = `${settings.code.trim()}\n\nreturn main($json);`;
  const fault = step.complaint('code', { code });
  if (fault) throw new Untranslatable(fault);
  step.first(`${step.id} inputs`, 'set', { values: valuesOf(step, settings.variables, withoutFiles) });
  const outputs = Object.entries(settings.outputs).map(([name, { type }]) => [
    name,
    { ...typed(type, step.id + member(name)), mayLack: true },
  ]);
  return { type: 'code', config: { code }, outputs: Object.fromEntries(outputs), standIn: (defaults) => defaults };
};
