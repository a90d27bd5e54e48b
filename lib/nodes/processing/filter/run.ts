import type { ConfigOf } from '@/lib/graph/node';
import { asText } from '@/lib/json';
import { turns } from '@/lib/platform/turns';
import { filterStepwise, mapStepwise } from '@/lib/stepwise';
import { calculate, isLarge } from '../../aside';
import { implement, type Step } from '../../runner';
import { reader } from '../lists/values';
import { comparisons, scalarText } from './comparisons';
import { filter } from './definition';

type Config = ConfigOf<typeof filter>;
type Condition = Config['conditions'][number];
type Test = (item: unknown, at: number) => boolean;

const isPattern = ({ comparison }: Condition) => comparison === 'matches pattern';

function testOf({ field, comparison, value }: Condition, { ignoreCase }: Config): Test {
  const [read, test] = [reader(field), comparisons[comparison](value, ignoreCase)];
  return (item) => test(read(item));
}

/** Only the texts leave this process, since JSON would turn an infinite bound, or an item's NaN, into null. */
async function testAside({ field, value }: Condition, { items, ignoreCase }: Config, step: Step): Promise<Test> {
  const read = reader(field);
  const reading = mapStepwise(items, (item) => scalarText(read(item)));
  const texts = await turns.finish(step, reading);
  const verdicts = await calculate('patternVerdicts', { pattern: asText(value ?? ''), ignoreCase, texts }, step);
  return (_, at) => verdicts[at] === true;
}

function* kept({ items, match }: Config, tests: Test[]) {
  const quantifier = match === 'all' ? 'every' : 'some';
  return { items: yield* filterStepwise(items, (item, at) => tests[quantifier]((test) => test(item, at))) };
}

async function keptOfMany(config: Config, step: Step) {
  const tests: Test[] = [];
  for (const condition of config.conditions)
    tests.push(isPattern(condition) ? await testAside(condition, config, step) : testOf(condition, config));
  return turns.finish(step, kept(config, tests));
}

export const runFilter = implement(filter, (config, step) => {
  if (config.conditions.some(isPattern) && isLarge('patternVerdicts', config.items)) return keptOfMany(config, step);
  const tests = config.conditions.map((condition) => testOf(condition, config));
  return kept(config, tests);
});
