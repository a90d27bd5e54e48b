import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flow, node } from '@/tests/support/flows';
import { check, simulate } from '@/tests/support/simulation';

const PORTS = {
  set: ['out'],
  loop: ['out'],
  merge: ['out'],
  faulty: ['out'],
  condition: ['true', 'false'],
  routed: ['out', 'error'],
};
const settings = { seed: 20270104, numRuns: 400 };

const body = (depth) =>
  fc.array(
    fc.record({
      kind: fc.constantFrom(
        'set',
        'set',
        'merge',
        'condition',
        'condition',
        'routed',
        'faulty',
        ...(depth < 2 ? ['loop'] : []),
      ),
      sources: fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: depth === 0 ? 1 : 0, maxLength: 3 }),
      number: fc.nat(3),
      back: fc.option(fc.nat(), { freq: 2, nil: undefined }),
      children: depth < 2 ? body(depth + 1) : fc.constant([]),
    }),
    { minLength: 1, maxLength: 6 - depth },
  );

function configOf({ kind, number }, id) {
  const size = 'JSON.stringify($json).length';
  const risky = `{{ ${size} % 4 == ${number} ? $json.none.such : "${id}" }}`;
  if (kind === 'condition') return ['condition', { when: `${size} % 2 == ${number % 2}` }];
  if (kind === 'merge') return ['merge', {}];
  if (kind === 'loop')
    return ['for-each', { items: ['a', 'bb', 'ccc'].slice(0, number), concurrency: 2, onItemError: 'continue' }];
  return ['set', { values: kind === 'set' ? `${id}:{{ ${size} }}` : risky }];
}

function build(specs, withCycles, parent, nodes = [], edges = []) {
  const placed = parent ? [] : [{ id: 'begin', kind: 'set' }];
  for (const [index, spec] of specs.entries()) {
    const id = `${parent ?? 'n'}_${index}`;
    nodes.push(
      node(id, ...configOf(spec, id), { parent, ...(spec.kind === 'routed' && { onError: { then: 'route' } }) }),
    );
    const sources = placed.length > 0 ? spec.sources.map(([from, port]) => [placed[from % placed.length], port]) : [];
    for (const [{ id: from, kind }, port] of sources)
      edges.push(`${from}.${PORTS[kind][port % PORTS[kind].length]}>${id}`);
    if (withCycles && spec.kind === 'condition' && spec.back !== undefined) {
      const target = sources[spec.back % sources.length]?.[0].id;
      if (target && target !== 'begin') edges.push(`${id}.false>${target}*3`);
    }
    if (spec.kind === 'loop') build(spec.children, withCycles, id, nodes, edges);
    placed.push({ id, kind: spec.kind });
  }
  return flow(nodes, edges.join(' '));
}

const workflows = (withCycles) =>
  body(0)
    .map((specs) => build(specs, withCycles))
    .filter((file) => check(file).graph);
const orders = fc.array(fc.nat(), { minLength: 1 }).map((picks) => {
  let turn = 0;
  return (count) => picks[turn++ % picks.length] % count;
});

// When two branches fail, which error is reported is a race. So the generated steps never look inside an error.
const outcomeOf = ({ status, output }) => ({ status, output });
const racesAreHidden = (file) => {
  const failing = new Map();
  for (const { id, parent, config, onError } of file.nodes) {
    const fails =
      (String(config.values).includes('none.such') && !onError) ||
      file.edges.some((edge) => edge.from === id && edge.retry);
    if (parent && fails) failing.set(parent, (failing.get(parent) ?? 0) + 1);
  }
  return [...failing.values()].every((count) => count < 2);
};

/** The contract's rules, read as plainly as possible: in file order, with no planner and no journal. */
function interpret(file, parent, input, prefix = '') {
  const done = new Map();
  const liveInto = (id) => file.edges.filter(({ from, to, port }) => to === id && done.get(from)?.port === port);
  for (const { id, type, config, onError } of file.nodes.filter((candidate) => candidate.parent === parent)) {
    const live = liveInto(id);
    if (live.length === 0 && file.edges.some(({ to }) => to === id)) continue;
    const value = live.length > 0 ? done.get(live[0].from).output : input;
    const size = JSON.stringify(value).length;
    const number = Number(/== (\d)/.exec(config.when ?? config.values)?.[1]);
    const step = { port: 'out', output: value };
    if (type === 'condition') step.port = String(size % 2 === number);
    else if (type === 'merge') step.output = Object.fromEntries(live.map(({ from }) => [from, done.get(from).output]));
    else if (type === 'for-each')
      step.output = { items: config.items.map((item, n) => interpret(file, id, item, `${prefix}${id}[${n}]/`).output) };
    else if (type === 'set' && Number.isNaN(number)) step.output = `${id}:${size}`;
    else if (type === 'set' && size % 4 !== number) step.output = id;
    else if (type === 'set') {
      const { error } = simulate(flow([node(id, type, config)], `begin>${id}`), value);
      step.output = { error: { code: error.code, message: error.message.replace(id, prefix + id) } };
      if (!onError) return { status: 'failed', output: parent && step.output };
      step.port = 'error';
    }
    done.set(id, step);
  }
  const ends = [...done].filter(
    ([id, step]) => !file.edges.some(({ from, port }) => from === id && port === step.port),
  );
  return {
    status: 'succeeded',
    output: ends.length === 1 ? ends[0][1].output : Object.fromEntries(ends.map(([id, step]) => [id, step.output])),
  };
}

test('the planner agrees with a plain reading of the graph rules', () => {
  fc.assert(
    fc.property(workflows(false).filter(racesAreHidden), orders, (file, pick) => {
      expect(outcomeOf(simulate(file, {}, { pick }))).toEqual(interpret(file, undefined, {}));
    }),
    settings,
  );
});

test('every run ends, no step runs twice, and any order of completion gives one result', () => {
  fc.assert(
    fc.property(workflows(true).filter(racesAreHidden), orders, (file, pick) => {
      const shuffled = simulate(file, {}, { pick });
      expect(new Set(shuffled.performed).size).toBe(shuffled.performed.length);
      expect(outcomeOf(shuffled)).toEqual(outcomeOf(simulate(file)));
    }),
    settings,
  );
});

test('a crash after any prefix of the journal resumes to the same result, and repeats no finished step', () => {
  fc.assert(
    fc.property(workflows(true).filter(racesAreHidden), orders, (file, pick) => {
      const whole = simulate(file, {}, { pick });
      for (let length = 1; length <= whole.segments.length; length++) {
        const resumed = simulate(file, {}, { pick, segments: whole.segments.slice(0, length) });
        const finished = whole.performed
          .slice(0, length - 1)
          .filter((address) => !whole.performed.some((other) => other.startsWith(`${address}[`)));
        expect(outcomeOf(resumed)).toEqual(outcomeOf(whole));
        expect(resumed.performed.filter((address) => finished.includes(address))).toEqual([]);
      }
    }),
    { ...settings, numRuns: 150 },
  );
});
