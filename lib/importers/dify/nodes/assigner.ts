import { z } from 'zod';
import { Untranslatable } from '../../translation';
import { rowsOf, selector, text } from '../document';
import type { Step, Translator } from '../step';
import { braced, emptyOf, literal, typed } from '../values';

const change = { variable_selector: selector, operation: text, input_type: text, value: z.unknown().optional() };
type Change = z.output<z.ZodObject<typeof change>>;

/** The new value, from the one that is given. `now` reads the current one, and is called only if that is needed. */
const OPERATIONS = new Map<string, (now: () => string, given: string) => string>([
  ['over-write', (_, given) => given],
  ['set', (_, given) => given],
  ['append', (now, given) => `[...${now()}, ${given}]`],
  ['extend', (now, given) => `[...${now()}, ...${given}]`],
  ['+=', (now, given) => `${now()} + ${given}`],
  ['-=', (now, given) => `${now()} - ${given}`],
  ['*=', (now, given) => `${now()} * ${given}`],
  ['/=', (now, given) => `${now()} / ${given}`],
]);

function newValue(step: Step, { variable_selector, operation, input_type, value }: Change, type: string): string {
  const now = () => step.read(variable_selector).source;
  if (operation === 'clear') return literal(emptyOf(type));
  if (operation === 'remove-first') return `${now()}.slice(1)`;
  if (operation === 'remove-last') return `${now()}.slice(0, -1)`;
  const apply = OPERATIONS.get(operation);
  if (!apply) throw new Untranslatable(`Its operation "${operation}" has no counterpart here.`);
  if (input_type !== 'variable') {
    const isJson = typeof value === 'string' && !type.includes('string');
    return apply(now, isJson ? `JSON.parse(${literal(value)})` : literal(value));
  }
  const { source, mayLack } = step.read(selector.catch([]).parse(value));
  // Dify leaves the variable as it is when the new value is null.
  return mayLack ? `${source} == null ? ${now()} : ${apply(now, source)}` : apply(now, source);
}

export const assigner: Translator = (step) => {
  const { items, ...older } = step.settings({
    items: rowsOf(change),
    assigned_variable_selector: selector,
    input_variable_selector: selector,
    write_mode: text,
  });
  const {
    assigned_variable_selector: variable_selector,
    write_mode: operation,
    input_variable_selector: value,
  } = older;
  const changes = operation ? [{ variable_selector, operation, input_type: 'variable', value }] : items;
  const prepared = (one: Change) => {
    const [owner, name = ''] = one.variable_selector;
    if (owner !== 'conversation')
      throw new Untranslatable('It assigns to something other than a conversation variable.');
    const { key, type } = step.stored(name);
    return { name, type, config: { operation: 'set', key, value: braced(newValue(step, one, type)) } };
  };
  const last = changes.at(-1);
  for (const one of changes.slice(0, -1)) {
    const { name, type, config } = prepared(one);
    step.assigned(name, typed(type, `${step.first(`set ${name}`, 'key-value', config)}.value`));
  }
  return last ? { type: 'key-value', config: prepared(last).config } : { type: 'set', config: {} };
};
