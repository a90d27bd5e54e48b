import { expect, it } from 'vitest';
import { line, node } from '../support/flows';
import { check, simulate } from '../support/simulation';

function run(type, config, items) {
  const { output, error } = simulate(line([node('a', type, config)]), { items });
  return error ?? output.items ?? output.result;
}

const MIXED = [5, '5', '05', '10.50', 200, 'n/a', '', null, 'Straße', ['x', 5], '2024-03-01T00:30:00+02:00'];

it.each([
  ['equals', '5', [5, '5']],
  ['equals', 10.5, ['10.50']],
  ['equals', 'STRASSE', ['Straße']],
  ['is greater than', '9', ['10.50', 200]],
  ['is at most', 5, [5, '5', '05']],
  ['is less than', '2024-03-01', ['2024-03-01T00:30:00+02:00']],
  ['contains', 'x', [['x', 5]]],
  ['starts with', 'N/', ['n/a']],
  ['is one of', '200, n/a', [200, 'n/a']],
  ['matches pattern', '^s\\w+', ['Straße']],
  ['is empty', undefined, ['', null]],
])('filters mixed values by "%s" %j', (comparison, value, kept) => {
  expect(run('filter', { conditions: [{ comparison, value }], ignoreCase: true }, MIXED)).toEqual(kept);
});

it('filters on all or any of several fields', () => {
  const items = [{ a: { b: [1] }, 'x.y': 1 }, { 'x.y': 1 }, {}, 7];
  const conditions = [
    { field: 'a.b[0]', value: 1 },
    { field: 'x.y', value: 1 },
  ];
  expect(run('filter', { conditions }, items)).toEqual(items.slice(0, 1));
  expect(run('filter', { conditions, match: 'any' }, items)).toEqual(items.slice(0, 2));
});

it('finds a missing value and a bad pattern before the run', () => {
  const conditions = [{ field: 'a' }, { comparison: 'matches pattern', value: '(' }];
  const { problems } = check(line([node('a', 'filter', { conditions })]));
  expect(problems.map(({ code }) => code)).toEqual(['MISSING_PARAMETER', 'INVALID_PATTERN']);
});

it('sorts numbers by size and text as a dictionary does, with missing values last either way', () => {
  const numbers = [-1, '9', 10, '9007199254740992', '9007199254740993'];
  const words = ['Äpfel', 'item 2', 'item 10', 'Zoo', 'ёж', 'Яков'];
  const items = [null, ...words.toReversed(), ...numbers.toReversed()];
  expect(run('sort', {}, items)).toEqual([...numbers, ...words, null]);
  expect(run('sort', { by: [{ direction: 'desc' }] }, items)).toEqual([
    ...numbers.toReversed(),
    ...words.toReversed(),
    null,
  ]);
});

it('breaks ties by later fields, then by the order given', () => {
  const items = [
    { a: 2, b: 1 },
    { a: 1, b: 1, first: true },
    { a: 1, b: 2 },
    { a: 1, b: 1 },
  ];
  const by = [{ field: 'a' }, { field: 'b', direction: 'descending' }];
  expect(run('sort', { by, limit: 3 }, items)).toEqual([items[2], items[1], items[3]]);
});

it('drops repeats, but not ids that only look alike or items that lack the field', () => {
  const items = [5, '5', '05', 'é', 'e\u0301', { a: 1, b: 2 }, { b: 2, a: 1 }];
  expect(run('deduplicate', {}, items)).toEqual([5, '05', 'é', { a: 1, b: 2 }]);
  const people = [{ mail: 'A@x' }, {}, { mail: 'a@x' }, { mail: '' }];
  expect(run('deduplicate', { by: ['mail'], keep: 'last', ignoreCase: true }, people)).toEqual(people.slice(1));
});

it('aggregates by group, skipping missing values and refusing to add words', () => {
  const items = [{ k: '__proto__', n: '0.1' }, { k: '__proto__', n: 0.2 }, { n: '' }];
  const calculations = [{}, ...['sum', 'average', 'max'].map((operation) => ({ operation, field: 'n' }))];
  expect(run('aggregate', { calculations, groupBy: ['k'] }, items)).toEqual([
    { k: '__proto__', count: 2, sum_n: 0.3, average_n: 0.15, maximum_n: 0.2 },
    { k: null, count: 1, sum_n: 0, average_n: null, maximum_n: null },
  ]);
  expect(run('aggregate', {}, [])).toEqual({ count: 0 });
  expect(run('aggregate', { calculations }, [{ n: '1,5' }])).toMatchObject({ code: 'NOT_A_NUMBER' });
  expect(run('aggregate', { calculations: [{}, {}] }, [])).toMatchObject({ code: 'INVALID_PARAMETER' });
});

it('handles 100,000 items', () => {
  const items = Array.from({ length: 100_000 }, (_, n) => ({ id: `é${(n * 7919) % 50_000}` }));
  expect(run('deduplicate', {}, items)).toHaveLength(50_000);
  expect(run('aggregate', { groupBy: ['id'] }, items)).toHaveLength(50_000);
  expect(run('sort', { by: [{ field: 'id' }] }, items).at(-1)).toEqual({ id: 'é49999' });
  expect(run('filter', { conditions: [{ field: 'id', comparison: 'ends with', value: 0 }] }, items)).toHaveLength(
    10_000,
  );
});
