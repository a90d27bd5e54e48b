import { z } from 'zod';
import { asText } from '@/lib/json';
import { Untranslatable } from '../../translation';
import { rowsOf, selector, text } from '../document';
import type { Step, Translator } from '../step';
import { braced, literal, truthOf, withoutFiles } from '../values';

const rule = {
  logical_operator: text,
  conditions: rowsOf({ variable_selector: selector, comparison_operator: text, value: z.unknown().optional() }),
};
type Rule = z.output<z.ZodObject<typeof rule>>;

const ORDERS = new Map(Object.entries({ '=': '===', '≠': '!==', '>': '>', '<': '<', '≥': '>=', '≤': '<=' }));
const METHODS = new Map(Object.entries({ contains: 'includes', 'start with': 'startsWith', 'end with': 'endsWith' }));

/** A value that is null passes no comparison, not even `is not`. It does pass `not contains` and `not in`. */
function testOf(
  step: Step,
  { variable_selector, comparison_operator: operator, value }: Rule['conditions'][number],
): string {
  const subject = step.read(variable_selector);
  const { source } = subject;
  if (operator === 'empty') return `!${truthOf(subject)}`;
  if (operator === 'not empty') return truthOf(subject);
  if (['null', 'is null', 'not exists'].includes(operator)) return `${source} == null`;
  if (['not null', 'is not null', 'exists'].includes(operator)) return `${source} != null`;

  const { type, mayLack } = withoutFiles(subject);
  const written = asText(value ?? '');
  const isTruth = type.includes('boolean') || typeof value === 'boolean';
  const expected =
    isTruth && !written.includes('{{#') ? String(/^(?:true|1)$/i.test(written)) : step.expression(written);
  const present = mayLack ? `${source} != null && ` : '';
  const order = ORDERS.get(operator);
  if (order) {
    const isNumber = /^\s*-?\d+(?:\.\d+)?\s*$/.test(written);
    if (!isNumber && !isTruth && !written.includes('{{#'))
      throw new Untranslatable('It compares a number with what is none.');
    return `${present}${source} ${order} ${isTruth ? expected : isNumber ? Number(written) : `Number(${expected})`}`;
  }
  if (operator === 'is') return `${source} === ${expected}`;
  if (operator === 'is not') return `${present}${source} !== ${expected}`;
  const not = operator.startsWith('not ') ? '!' : '';
  const positive = operator.replace(/^not /, '');
  const method = METHODS.get(positive);
  if (method) return `${not}(${source}.length > 0 && ${source}.${method}(${expected}))`;
  if (Array.isArray(value) && positive === 'in') return `${not}(!!${source} && ${literal(value)}.includes(${source}))`;
  if (Array.isArray(value) && operator === 'all of')
    return `${source}.length > 0 && ${literal(value)}.every($one => ${source}.includes($one))`;
  throw new Untranslatable(`Its comparison "${operator}" has no counterpart here.`);
}

function whenOf(step: Step, { logical_operator, conditions }: Rule): string {
  const isAny = logical_operator === 'or';
  return conditions.map((one) => testOf(step, one)).join(isAny ? ' || ' : ' && ') || String(!isAny);
}

export const ifElse: Translator = (step) => {
  // Older files have one rule, and no cases.
  const { cases, ...older } = step.settings({ ...rule, cases: rowsOf({ ...rule, case_id: text }) });
  const branches = (cases.length > 0 ? cases : [{ ...older, case_id: 'true' }]).map((one, index) => ({
    handle: one.case_id,
    port: `case_${index + 1}`,
    when: whenOf(step, one),
  }));
  const [first, second] = branches;
  if (first && !second) {
    const ports = new Map([[first.handle, ['true']]]).set('false', ['false']);
    return { type: 'condition', config: { when: first.when }, ports };
  }
  const value = braced(`${branches.map(({ when, port }) => `${when} ? "${port}" : `).join('')}""`);
  return {
    type: 'switch',
    config: { value, cases: branches.map(({ port }) => port) },
    ports: new Map(branches.map(({ handle, port }) => [handle, [port]])).set('false', ['default']),
  };
};
