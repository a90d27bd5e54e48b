import { expect, it } from 'vitest';
import { catalogue } from '@/lib/nodes/catalogue';
import { NODE_ICONS } from './node-icon';

it('bundles the icon of every node type', () => {
  expect([...catalogue.values()].map(({ icon }) => icon).filter((icon) => !NODE_ICONS[icon])).toEqual([]);
});
