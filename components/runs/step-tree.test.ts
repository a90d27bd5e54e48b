import { expect, it } from 'vitest';
import { keepFailed, nestSteps, visibleRows } from './step-tree';

const nest = (...addresses) =>
  nestSteps(addresses.map((address) => ({ address, status: address.endsWith('bad') ? 'failed' : 'succeeded' })));
const outline = (branches, ...folded) =>
  visibleRows(branches, new Set(folded)).map(({ depth, address }) => ' '.repeat(depth) + address);

it('nests passes, sub-workflows and retry rounds, with passes in the order of their items', () => {
  expect(outline(nest('each[10]/sub/inner', 'each', 'each[10]/sub', 'each[2]/a', 'each[2]/a~2', 'end'))).toEqual([
    'each',
    ' each[2]',
    '  each[2]/a',
    '  each[2]/a~2',
    ' each[10]',
    '  each[10]/sub',
    '   each[10]/sub/inner',
    'end',
  ]);
});

it('hides what is inside a folded row', () => {
  expect(outline(nest('each', 'each[0]/a', 'end'), 'each')).toEqual(['each', 'end']);
});

it('keeps a failed step with the passes and steps around it', () => {
  expect(outline(keepFailed(nest('begin', 'each', 'each[0]/a', 'each[1]/a', 'each[1]/bad')))).toEqual([
    'each',
    ' each[1]',
    '  each[1]/bad',
  ]);
});

it("puts an agent's tool calls under their rounds, and shows the one that it waits at", () => {
  const rounds = [
    { calls: [{ name: 'add', status: 'succeeded' }] },
    {
      calls: [
        { name: 'mail', status: null },
        { name: 'add', status: null },
      ],
    },
  ];
  const steps = [{ address: 'agent', status: 'waiting', durationMs: null, rounds }, { address: 'agent[1.1]/add' }];
  const rows = visibleRows(nestSteps(steps), new Set(['agent[1.1]']));
  expect(rows.map(({ depth, address, call }) => [depth, address, call?.state])).toEqual([
    [0, 'agent', undefined],
    [1, 'agent[1]', undefined],
    [2, 'agent[1.1]', 'succeeded'],
    [3, 'agent[1.1]/add', undefined],
    [1, 'agent[2]', undefined],
    [2, 'agent[2.1]', 'waiting'],
    [2, 'agent[2.2]', 'queued'],
  ]);
});
