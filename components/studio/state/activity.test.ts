import { expect, it } from 'vitest';
import { nodeIdOf } from '@/lib/engine/address';
import { flow, node, set } from '@/tests/support/flows';
import { ownSteps, summarise } from './activity';

const step = (address, rest) => ({
  address,
  node: nodeIdOf(address),
  status: 'succeeded',
  port: 'out',
  durationMs: 2,
  usage: null,
  ...rest,
});

it('leaves out the steps of a called workflow, although their nodes have the same ids', () => {
  const file = flow([node('each', 'for-each'), set('send', 1, { parent: 'each' }), node('sub', 'call-workflow')], '');
  const own = ['begin', 'each~2', 'each~2[3]/send', 'sub'];
  const steps = [...own, 'sub/begin', 'sub/each[0]/send'].map((address) => step(address));
  expect(ownSteps(file, steps).map(({ address }) => address)).toEqual(own);
});

it('sums a node’s passes, shows a failure among them, and keeps an unknown price unknown', () => {
  const steps = [
    step('each[0]/ask', { usage: { totalTokens: 5, costUsd: 0.5 } }),
    step('each[1]/ask', { status: 'failed', port: 'error', usage: { totalTokens: 7, costUsd: null } }),
  ];
  const first = summarise(steps, new Map());
  expect(first.get('ask')).toEqual({
    status: 'failed',
    count: 2,
    ports: ['out', 'error'],
    durationMs: 4,
    usage: { totalTokens: 12, costUsd: null },
  });
  expect(summarise(steps, first).get('ask')).toBe(first.get('ask'));
});
