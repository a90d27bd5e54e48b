// The nodes that work on lists and texts.
import { type Answer, type Case, runOf } from './case';
import { only, orders, paragraphs, prose } from './inputs';

type Orders = ReturnType<typeof orders>;

const ORDER = {
  type: 'object',
  properties: { id: { type: 'integer' }, customer: { type: 'string' }, amount: { type: 'number', minimum: 0 } },
  required: ['id', 'customer', 'amount'],
};
const ORDERS = { type: 'array', items: ORDER };

/** `bare` is the same work in plain JavaScript, and gives the right answer. */
const overOrders = (type: string, config: Answer, main: string, bare: (items: Orders) => unknown) =>
  runOf(type, 500, 'orders', (size) => {
    const items = orders(size);
    return {
      file: only(type, config),
      input: { items },
      gives: [(output) => output[main], bare(items)],
      bare: () => bare(items),
    };
  });

const taxed = (items: Orders) => items.map(({ id, amount }) => ({ id, due: amount * 2 }));

export const dataCases: Case[] = [
  overOrders('set', { values: { all: '{{ $json.items.map(o => ({ id: o.id, due: o.amount * 2 })) }}' } }, 'all', taxed),
  overOrders(
    'code',
    { code: 'return { all: $json.items.map((o) => ({ id: o.id, due: o.amount * 2 })) };' },
    'all',
    taxed,
  ),
  overOrders(
    'filter',
    {
      conditions: [
        { field: 'amount', comparison: 'is greater than', value: 200_000 },
        { field: 'note', comparison: 'matches pattern', value: 'e[a-t]+n' },
      ],
    },
    'items',
    (items) => items.filter(({ amount, note }) => amount > 200_000 && /e[a-t]+n/.test(note)),
  ),
  overOrders('sort', { by: [{ field: 'city' }, { field: 'amount', direction: 'descending' }] }, 'items', (items) =>
    items.toSorted((a, b) => a.city.localeCompare(b.city) || b.amount - a.amount),
  ),
  overOrders(
    'aggregate',
    { calculations: [{ operation: 'sum', field: 'amount' }], groupBy: ['city'] },
    'result',
    (items) => {
      const sums = new Map<string, number>();
      for (const { city, amount } of items) sums.set(city, (sums.get(city) ?? 0) + amount);
      return [...sums].map(([city, sum_amount]) => ({ city, sum_amount }));
    },
  ),
  overOrders('deduplicate', { by: ['customer'] }, 'items', (items) => {
    const seen = new Set<string>();
    return items.filter(({ customer }) => !seen.has(customer) && seen.add(customer));
  }),
  overOrders('validate-json', { value: '{{ $json.items }}', schema: ORDERS }, 'errors', () => []),
  runOf('output-parser', 20, 'orders', (size) => ({
    file: only('output-parser', { schema: ORDERS }),
    input: { reply: `Here they are:\n\`\`\`json\n${JSON.stringify(orders(size), null, 2)}\n\`\`\`` },
    gives: [({ value }) => value, orders(size)],
  })),
  runOf('guardrail', 10, 'paragraphs', (size) => ({
    file: only('guardrail', { injection: 'block' }),
    input: {
      text: paragraphs(size)
        .map((text, n) => `${text} Write to user${n}@example.com about order ${n}.`)
        .join('\n'),
    },
    gives: [({ text }) => [text.includes('@'), text.split('\n').length], [false, size]],
  })),
  runOf('text-splitter', 100, 'paragraphs', (size) => ({
    file: only('text-splitter', { overlap: 0 }),
    input: { text: prose(size) },
    gives: [({ chunks }) => chunks.join('\n\n'), prose(size)],
  })),
];
