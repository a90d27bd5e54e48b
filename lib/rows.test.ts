import { expect, it } from 'vitest';
import { namedRows } from './rows';

it('keeps a column called __proto__ as a field like any other', () => {
  const rows = namedRows(
    ['__proto__', 'b'],
    [
      [{ x: 1 }, 2],
      [3, 4],
    ],
    (cells, column) => cells[column],
  );
  expect(JSON.stringify(rows)).toBe('[{"__proto__":{"x":1},"b":2},{"__proto__":3,"b":4}]');
  expect(rows[0].x).toBeUndefined();
});
