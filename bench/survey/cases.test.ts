import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { cases } from './cases';

it('has a case for every node type', () => {
  const timed = new Set(cases.map(({ name }) => name.split(' ')[0]));
  expect([...catalogue.keys()].filter((type) => !timed.has(type))).toEqual([]);
});
