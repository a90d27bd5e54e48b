import { MillraceError } from '@/lib/errors';
import { eachStepwise, mapStepwise } from '@/lib/stepwise';
import { implement } from '../../runner';
import { identity, isMissing, reader } from '../lists/values';
import { aggregate } from './definition';
import { operations } from './operations';

export const runAggregate = implement(aggregate, function* ({ items, calculations, groupBy }) {
  const keys = groupBy.map((name) => ({ name, read: reader(name) }));
  const columns = calculations.map(({ operation, field, name }) => ({
    name: name || [operation, field].filter(Boolean).join('_').replace(/[\s.]/g, '_'),
    read: reader(field),
    calculate: operations[operation],
  }));
  const names = [...keys, ...columns].map(({ name }) => name);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated) throw new MillraceError('INVALID_PARAMETER', `Two results are called "${repeated}". Rename one.`);

  const summarise = (group: unknown[]) =>
    Object.fromEntries([
      ...keys.map(({ name, read }) => [name, read(group[0]) ?? null]),
      ...columns.map(({ name, read, calculate }) => [
        name,
        calculate(
          group.map(read).filter((value) => !isMissing(value)),
          `"${name}"`,
        ),
      ]),
    ]);
  if (keys.length === 0) return { result: summarise(items) };

  const groups = new Map<string, unknown[]>();
  yield* eachStepwise(items, (item) => {
    const key = identity(keys.map(({ read }) => read(item)));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  });
  return { result: yield* mapStepwise(groups.values(), summarise) };
});
