import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { NODE_ICONS } from './node-icon';

it('bundles the icon of every node type, and no other', () => {
  expect(new Set(Object.keys(NODE_ICONS))).toEqual(new Set([...catalogue.values()].map(({ icon }) => icon)));
});
