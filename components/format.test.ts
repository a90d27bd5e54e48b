import { expect, it } from 'vitest';
import { formatCost, formatDuration } from './format';

it.each([
  [null, 'price unknown'],
  [0, '$0.00'],
  [0.000001234, '$0.00000123'],
  [0.5, '$0.50'],
  [0.9999, '$1.00'],
  [1234.5, '$1,234.50'],
])('shows a cost of %s as %s', (cost, text) => expect(formatCost(cost)).toBe(text));

it.each([
  [0, '<1 ms'],
  [999, '999 ms'],
  [59_999, '59.9 s'],
  [61_000, '1 min 1 s'],
  [90_000_000, '1 d 1 h'],
])('shows %d ms as %s', (ms, text) => expect(formatDuration(ms)).toBe(text));
