import { fieldOf, isObject, type JsonObject } from '@/lib/json';
import { Untranslatable } from '../../translation';
import { braced, keyOf, pathOf, pick, type Shape, sourceOf } from '../shape';
import type { Step, Translator } from '../step';
import { fixed, isDynamic, lacks, namesIn, optionsOf, piecesOf, rowsAt } from '../values';
import { CONVERSIONS } from './conditions';

const without = (item: string, names: string[]) => {
  if (names.some((name) => pathOf(name).length > 1)) throw lacks('leaving out a field inside another');
  return `Object.fromEntries(Object.entries(${item}).filter(field => !${JSON.stringify(names)}.includes(field[0])))`;
};

/** An expression for one field of Edit Fields. */
function typed(step: Step, type: string, raw: unknown): string {
  const source = step.read.source(raw);
  const [head, , tail, more] = piecesOf(raw);
  const isWhole = head === '' && tail === '' && more === undefined;
  if (type === 'string') {
    if (!isWhole) return typeof raw === 'string' ? source : JSON.stringify(fixed(raw, ''));
    return `${source} == null ? null : typeof ${source} === 'object' ? JSON.stringify(${source}) : String(${source})`;
  }
  if (type === 'number' && !isDynamic(raw)) return String(fixed(raw, 0));
  if (type === 'boolean' && !isDynamic(raw)) return String(fixed(raw, false));
  const convert = fieldOf(CONVERSIONS, type) as (typeof CONVERSIONS)[string] | undefined;
  if (!convert) throw lacks(`a field of the type "${type}"`);
  // JSON.parse fails on text that is no number, as n8n does, where Number would give NaN.
  return `${type === 'number' ? `(${source} == null ? null : JSON.parse(String(Number(${source}))))` : convert(source)} ?? null`;
}

type Tree = Map<string, string | Tree>;

function treeOf(fields: [string, string][], hasDots: boolean): Tree {
  const root: Tree = new Map();
  for (const [name, source] of fields) {
    const path = hasDots ? pathOf(name) : [name];
    if (path.some((key, index) => index > 0 && /^\d+$/.test(String(key)))) throw lacks('setting a place in a list');
    let tree = root;
    for (const key of path.slice(0, -1).map(String)) {
      const inner = tree.get(key) ?? new Map();
      if (typeof inner === 'string') throw lacks('setting both a field and a part of it');
      tree.set(key, inner);
      tree = inner;
    }
    tree.set(String(path.at(-1) ?? ''), source);
  }
  return root;
}

function over(base: string | undefined, tree: Tree): string {
  const fields = [...tree].map(([name, part]) => {
    return `${keyOf(name)}: ${typeof part === 'string' ? part : over(base && pick(base, [name]), part)}`;
  });
  return `{ ${[...(base ? [`...${base}`] : []), ...fields].join(', ')} }`;
}

const asConfig = (tree: Tree): JsonObject =>
  Object.fromEntries([...tree].map(([name, part]) => [name, typeof part === 'string' ? braced(part) : asConfig(part)]));

function keptFields({ parameters, version }: Step, item: Shape): string | undefined {
  const { include, includeOtherFields, includeFields, excludeFields } = parameters;
  const kept = version >= 3.3 && !fixed(includeOtherFields, false) ? 'none' : fixed(include, 'all');
  if (kept === 'all') return sourceOf(item);
  if (kept === 'except') return without(sourceOf(item), namesIn(excludeFields));
  const names = kept === 'selected' ? namesIn(includeFields) : [];
  if (names.length === 0) return undefined;
  return sourceOf(Object.fromEntries(names.map((name) => [name.split('.').at(-1), pick(item, pathOf(name))])));
}

/** The fields of Edit Fields before version 3.3, which the workflow tool also has. */
export const olderFields = (raw: unknown) =>
  rowsAt(raw, 'values').map((row) => {
    const type = fixed(row.type, 'stringValue');
    return { name: row.name, type: type.replace('Value', ''), value: row[type] ?? (type === 'booleanValue' || '') };
  });

const set: Translator = (step) => {
  const { mode, fields, assignments, jsonOutput, options } = step.parameters;
  if (step.version < 3) throw lacks(`version ${step.version} of this node`);
  const { dotNotation } = optionsOf(options, 'dotNotation', 'includeBinary', 'stripBinary');
  const base = keptFields(step, step.each());
  if (fixed(mode, 'manual') === 'raw') {
    const values = step.read.json(jsonOutput);
    if (dotNotation !== false && isObject(values) && Object.keys(values).some((name) => name.includes('.')))
      throw lacks('a dot in a name of its JSON');
    if (!base) return step.one(step.add('set', { values }));
    const given = step.add('set', { values }, 'fields');
    return step.one(step.add('set', { values: braced(`{ ...${base}, ...${given} }`) }));
  }
  const rows = step.version < 3.3 ? olderFields(fields) : rowsAt(assignments, 'assignments');
  // Text that is written out stays text in the config, where a secret in it can be found and moved to the vault.
  const texts = new Map<string, string>();
  const tree = treeOf(
    rows.map(({ name, type, value = '' }) => {
      const source = typed(step, fixed(type, 'string'), value);
      if (/^\(?"/.test(source) && fixed(type, 'string') === 'string') texts.set(braced(source), step.read.text(value));
      return [fixed(name, ''), source];
    }),
    dotNotation !== false,
  );
  const values = JSON.parse(JSON.stringify(asConfig(tree)), (_, value) => texts.get(value) ?? value);
  if (!base) return step.one(step.add('set', { values }));
  const given = step.add('set', { values }, 'fields');
  const from = (inner: Tree, path: string[]): Tree =>
    new Map(
      [...inner].map(([name, part]) => [
        name,
        typeof part === 'string' ? pick(given, [...path, name]) : from(part, [...path, name]),
      ]),
    );
  return step.one(step.add('set', { values: braced(over(base, from(tree, []))) }));
};

const splitOut: Translator = (step) => {
  const { fieldToSplitOut, include, fieldsToInclude, options } = step.parameters;
  const { destinationFieldName } = optionsOf(options, 'destinationFieldName');
  const [field, second] = namesIn(fieldToSplitOut).map((name) => name.replace(/^\$json\./, ''));
  if (!field || second || field === '$binary') throw lacks('splitting out anything but one field');
  const item = step.each();
  const value = pick(item, pathOf(field));
  const [kept, destination] = [fixed(include, 'noOtherFields'), fixed(destinationFieldName, '').trim()];
  const named = `${keyOf(destination || field)}: row`;
  const others = namesIn(fieldsToInclude).map((name) => `${keyOf(name)}: ${pick(item, pathOf(name))}`);
  let row = `{ ${named} }`;
  if (kept === 'allOtherFields') row = `{ ...${without(sourceOf(item), [field])}, ${named} }`;
  else if (kept === 'selectedOtherFields') row = `{ ${[named, ...others].join(', ')} }`;
  else if (!destination) row = `row !== null && typeof row === 'object' ? { ...row } : ${row}`;
  const list = `(${value} === undefined ? [] : ${value} !== null && typeof ${value} === 'object' ? Object.values(${value}) : [${value}])`;
  return step.many(step.add('set', { values: braced(`${list}.map(row => (${row}))`) }));
};

const aggregate: Translator = (step) => {
  const { aggregate: what, fieldsToAggregate, destinationFieldName, include, options } = step.parameters;
  const { mergeLists, keepMissing } = optionsOf(options, 'mergeLists', 'keepMissing');
  if (fixed(what, '') === 'aggregateAllItemData') {
    if (fixed(include, 'allFields') !== 'allFields') throw lacks('aggregating some fields of whole items');
    const name = fixed(destinationFieldName, 'data');
    return step.one(step.add('set', { values: { [name]: braced(step.all()) } }));
  }
  const list = step.all();
  const fields = rowsAt(fieldsToAggregate, 'fieldToAggregate').map((row): [string, string] => {
    const field = fixed(row.fieldToAggregate, '');
    const present = keepMissing
      ? ''
      : '.filter(row => row != null).map(row => Array.isArray(row) ? row.filter(at => at !== null) : row)';
    const values = `${list}.map(row => ${pick('row', pathOf(field))} ?? null)${present}${mergeLists ? '.flat()' : ''}`;
    return [fixed(row.outputFieldName, field.split('.').at(-1) ?? ''), values];
  });
  if (fields.length === 0) throw new Untranslatable('It names no field.');
  return step.one(step.add('set', { values: asConfig(treeOf(fields, true)) }));
};

const limit: Translator = (step) => {
  const count = fixed(step.parameters.maxItems, 1);
  const isFirst = fixed(step.parameters.keep, 'firstItems') === 'firstItems';
  const list = step.all();
  if (count === 1) return step.one(step.add('set', { values: braced(`${list}.at(${isFirst ? 0 : -1})`) }));
  return step.many(step.add('set', { values: braced(`${list}.slice(${isFirst ? `0, ${count}` : -count})`) }));
};

export const DATA: Record<string, Translator> = { set, splitOut, aggregate, limit };
