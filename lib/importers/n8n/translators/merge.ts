import { Untranslatable } from '../../translation';
import { braced } from '../shape';
import type { Translator } from '../step';
import { areExclusive, listOf, type Stream } from '../streams';
import { fixed, lacks, optionsOf } from '../values';

const DEEPLY = `const isNested = (value) => typeof value === 'object' && value !== null;
function combine(left, right) {
  if (!isNested(left) || !isNested(right) || (Array.isArray(right) && !Array.isArray(left))) return right;
  const both = Array.isArray(left) ? [...left] : { ...left };
  for (const [name, value] of Object.entries(right)) both[name] = combine(both[name], value);
  return both;
}
`;
const BY_POSITION = `${DEEPLY}const length = Math.min(...$json.map((items) => items.length));
return Array.from({ length }, (_, place) => $json.map((items) => items[place]).reduce(combine));`;
const EVERY_PAIR = `${DEEPLY}return $json[0].flatMap((left) => $json[1].map((right) => combine(left, right)));`;

const COMBINATIONS = new Map(
  Object.entries({
    mergeByPosition: BY_POSITION,
    combineByPosition: BY_POSITION,
    multiplex: EVERY_PAIR,
    combineAll: EVERY_PAIR,
  }),
);

const guardsOf = ({ guards }: Stream) => JSON.stringify([...guards].sort());

export const merge: Translator = (step) => {
  const { mode, combineBy, combinationMode, options, numberInputs } = step.parameters;
  const { streams, made } = step.job;
  const how = fixed(mode, 'append');
  const code = how === 'combine' ? COMBINATIONS.get(fixed(combineBy ?? combinationMode, '')) : undefined;
  if (step.version < 2 || (how !== 'append' && !code)) throw lacks('this way to merge');
  optionsOf(options);
  if (step.inlets.length < (code ? fixed(numberInputs, 2) : 1))
    throw new Untranslatable('One of its inlets has no wire.');
  const joined = step.inlets.map((wires) => streams.join(wires));
  if (streams.poolsRuns(joined) || joined.some(({ isParted }) => isParted))
    throw new Untranslatable('n8n runs one of its inlets several times, and pairs the runs by their order.');

  const [first] = joined as [Stream];
  const areInStep =
    (code === BY_POSITION || (code === EVERY_PAIR && first.scope?.perRun !== false)) &&
    joined.every(
      (stream) => 'one' in stream.items && stream.scope === first.scope && guardsOf(stream) === guardsOf(first),
    );
  const whole = areInStep ? joined : joined.map((stream) => streams.gather(stream));
  if (!code && whole.length > 1 && areExclusive(whole)) return [streams.either(whole)];

  const inputs = areInStep ? whole : whole.map((stream) => streams.settle(stream));
  const lists = `[${inputs.map(areInStep ? listOf : streams.listIfAny).join(', ')}]`;
  const place = code ? { id: made.id(`${step.id} inputs`) } : { id: step.id, label: step.node.name };
  step.at = streams.follow(inputs, {
    ...place,
    type: 'set',
    config: { values: braced(code ? lists : `${lists}.flat()`) },
  });
  if (code) step.add('code', { code });
  return areInStep ? step.one(`${step.id}[0]`) : step.many(step.id);
};
