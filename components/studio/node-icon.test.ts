import { expect, it } from 'vitest';
import { z } from 'zod';
import { CATEGORIES, defineNode } from '@/lib/graph/node';
import { catalogue } from '@/lib/nodes/catalogue';
import { NODE_ICONS } from './node-icon';

it('bundles the icon of every node type, and of a node that names none', () => {
  const plain = CATEGORIES.map((category) => defineNode({ category, config: z.object({}) }));
  expect([...catalogue.values(), ...plain].map(({ icon }) => icon).filter((icon) => !NODE_ICONS[icon])).toEqual([]);
});
