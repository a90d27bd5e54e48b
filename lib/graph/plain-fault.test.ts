import { expect, it } from 'vitest';
import { z } from 'zod';
import { plainFault } from './plain-fault';

it.each([
  ['Fill this in', z.string().min(1), ''],
  ['Fill this in', z.object({ name: z.string() }), {}],
  ['Give at most 2 characters', z.string().max(2), 'abc'],
  ['Give at least 1 entry', z.array(z.string()).min(1), []],
  ['Give at least 1', z.int().min(1), 0],
  ['Give more than 0', z.number().positive(), 0],
  ['Give at most 100,000', z.number().max(100_000), 1e6],
  ['Name a store', z.array(z.string()).min(1, 'Name a store'), []],
])('says "%s"', (said, schema, value) => {
  expect(schema.safeParse(value).error.issues.map(plainFault)).toEqual([said]);
});
