import fc from 'fast-check';
import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { flow, line, node, set } from '@/tests/support/flows';
import { boxesOf, overlaps, withContents } from './editing/geometry';
import { layOut, layOutMissing } from './layout';
import { hiddenWires } from './layout-wires';

const boxes = (file) => Object.fromEntries(boxesOf(layOut(file, catalogue), catalogue));

it('sets a chain in one line, with a carrier underneath and the first branch on top', () => {
  const nodes = [node('ask', 'ai-prompt'), node('llm', 'ai-model'), node('ok', 'condition'), set('yes'), set('no')];
  const { begin, ask, llm, ok, yes, no } = boxes(
    flow(nodes, 'begin>ask llm>ask@model ask>ok ok.true>yes ok.false>no ok.false>ask*3'),
  );
  expect([ask.y, ok.y]).toEqual([begin.y, begin.y]);
  expect(begin.x < ask.x && ask.x < ok.x && ok.x < yes.x).toBe(true);
  expect(llm.x).toBe(ask.x);
  expect(llm.y).toBeGreaterThan(ask.y + ask.height);
  expect(yes.y).toBeLessThan(no.y);
});

it('runs no wire behind a card where a branch skips steps, or a model serves two branches', () => {
  const asks = ['a', 'b', 'c'].map((id) => node(id, 'ai-prompt'));
  const nodes = [node('ok', 'condition'), ...asks, set('end'), node('llm', 'ai-model')];
  const file = flow(
    nodes,
    'begin>ok ok.true>a a>b b>end ok.false>end begin>c c>end llm>a@model llm>b@model llm>c@model',
  );
  const hiddenIn = (drawn) => hiddenWires(drawn, catalogue)(boxesOf(drawn, catalogue));
  const inOneRow = file.nodes.map((one, at) => ({ ...one, position: { x: 300 * at, y: 0 } }));
  expect(hiddenIn({ ...file, nodes: inOneRow })).toContainEqual({ from: 'ok', to: 'end', card: 'b' });
  expect(hiddenIn(layOut(file, catalogue))).toEqual([]);
});

it('keeps the positions that a file has, and puts the other nodes clear of them', () => {
  const file = line([set('placed', 1, { position: { x: 5, y: 7 } }), set('loose')]);
  const laid = layOutMissing(file, catalogue);
  expect(laid.nodes[1].position).toEqual({ x: 5, y: 7 });
  expect(laid.nodes[2].position.y).toBeGreaterThan(100);
  expect(layOutMissing(laid, catalogue)).toBe(laid);
});

it('lays out any draft, sound or not, so that only a loop and its contents overlap', () => {
  const id = fc.integer({ min: 0, max: 11 }).map((n) => `n${n}`);
  const type = fc.constantFrom('set', 'for-each', 'for-each', 'ai-model', 'ai-prompt', 'ask-person', 'unheard-of');
  const nodes = fc.array(fc.record({ type, parent: fc.option(id, { nil: undefined, freq: 2 }) }), { maxLength: 12 });
  fc.assert(
    fc.property(nodes, fc.array(fc.record({ from: id, to: id }), { maxLength: 20 }), (parts, edges) => {
      const file = {
        ...flow(
          parts.map((part, n) => node(`n${n}`, part.type, {}, part)),
          '',
        ),
        edges,
      };
      const placed = Object.entries(boxes(file));
      expect(placed.length).toBe(file.nodes.length);
      const holds = (a, b) => withContents(file, [a]).has(b);
      for (const [a, first] of placed) {
        for (const [b, second] of placed) expect(holds(a, b) || holds(b, a) || !overlaps(first, second)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('lays out the largest workflow, with thousands of long edges', () => {
  const file = line(Array.from({ length: 999 }, (_, n) => set(`n${n}`)));
  for (let n = 0; n < 4000; n++) file.edges.push({ from: `n${n % 400}`, to: `n${500 + ((n * 7) % 499)}` });
  const { n0, n998 } = boxes(file);
  expect(n998.x).toBeGreaterThan(n0.x);
});
