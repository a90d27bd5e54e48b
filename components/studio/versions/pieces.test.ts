import { expect, it } from 'vitest';
import { piecesOf } from './pieces';

const marked = (before, after) =>
  piecesOf({ before, after })
    .map(({ value, added, removed }) => (added ? `[+${value}]` : removed ? `[-${value}]` : value))
    .join('');

it('shows a rewritten phrase whole, and keeps changes apart that have words between them', () => {
  expect(marked('Please check the order now', 'Please greet each customer now')).toBe(
    'Please [-check the order][+greet each customer] now',
  );
  expect(marked('one and two', 'three and four')).toBe('[-one][+three] and [-two][+four]');
});
