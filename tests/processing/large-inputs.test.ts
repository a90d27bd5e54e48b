// Past some size these nodes work in another process, and must give what they would on the spot.
import { expect, test } from 'vitest';
import { describeOnSqlite } from '../support/database';
import { flow, line, node, set } from '../support/flows';
import { serve } from '../support/loopback';
import { errorOf, outputOf, scenario } from '../support/scenario';

const rows = (length) => Array.from({ length }, (_, n) => ({ n, name: `Bolt ${n}` }));

describeOnSqlite('large inputs', (fresh) => {
  async function running(type, config, port = 'out') {
    const { api } = await scenario(fresh);
    const id = await api.publish(flow([node('a', type, config), set('b', '{{ $json }}')], `begin>a a.${port}>b`));
    return (input) => api.run(id, input);
  }

  test('a Guardrail reads a megabyte of awkward text to its end, and refuses more than its limit', async () => {
    const run = await running('guardrail', { injection: 'block' }, 'pass');
    const units = ['a', '1', '1 ', 'a@', 'a.', '1:', ' ', 'ignore '];
    const awkward = units.map((unit) => unit.repeat(125_000 / unit.length)).join('\n');
    expect(outputOf(await run({ text: `${awkward} last@example.com` })).text.slice(-8)).toBe(' [EMAIL]');
    expect(errorOf(await run({ text: 'a'.repeat(4_000_001) })).code).toBe('VALUE_TOO_LARGE');
  });

  test('Validate JSON finds the one wrong row, and passes the value on', async () => {
    const schema = { type: 'array', items: { properties: { name: { pattern: '^Bolt' } } } };
    const run = await running('validate-json', { value: '{{ $json.rows }}', schema }, 'invalid');
    const value = [...rows(10_000), { name: 'Nut' }];
    expect(outputOf(await run({ rows: value }))).toEqual({
      value,
      errors: [expect.objectContaining({ path: '$[10000].name' })],
    });
  });

  test('a Filter keeps what matches its pattern and its other conditions', async () => {
    const conditions = [
      { field: 'name', comparison: 'matches pattern', value: '999$' },
      { field: 'n', comparison: 'is greater than', value: 8000 },
    ];
    const run = await running('filter', { items: '{{ $json.rows }}', conditions });
    expect(outputOf(await run({ rows: rows(10_000) })).items.map(({ n }) => n)).toEqual([8999, 9999]);
  });

  test.each([10, 10_000])('a Filter of %i items knows infinity and NaN', async (length) => {
    const conditions = [
      { field: 'name', comparison: 'matches pattern', value: '^Bolt [0-2]$' },
      { field: 'n', comparison: 'is less than', value: '{{ $json.most ?? Infinity }}' },
      { field: 'price', comparison: 'is not empty' },
    ];
    const items = "{{ $json.rows.map(row => ({ ...row, price: Number('n/a') })) }}";
    const run = await running('filter', { items, conditions });
    expect(outputOf(await run({ rows: rows(length) })).items.map(({ n }) => n)).toEqual([0, 1, 2]);
  });

  const gigabytes = '{{ $json.rows.map(row => ({ ...row, all: $json.rows })) }}';
  test.each([
    ['validate-json', () => ({ value: gigabytes, schema: { type: 'array' } }), 'valid'],
    ['deduplicate', () => ({ items: gigabytes }), 'out'],
    ['http', (url) => ({ method: 'POST', url, body: gigabytes }), 'out'],
  ])('%s refuses a value that is small in memory and gigabytes as text', async (type, config, port) => {
    const { url, calls } = await serve((_, response) => response.end());
    const run = await running(type, config(url), port);
    expect(errorOf(await run({ rows: rows(10_000) })).message).toContain('A value is larger than 32');
    expect(calls).toEqual([]);
  });

  test.each([1000, 20_000])('an Output Parser refuses %i levels as too deep', async (depth) => {
    const run = await running('output-parser', {});
    expect(errorOf(await run({ text: '['.repeat(depth) + ']'.repeat(depth) })).code).toBe('NESTING_TOO_DEEP');
  });

  test('an Output Parser mends a long reply, and says when one is too long to mend', async () => {
    const run = await running('output-parser', {});
    const text = (length) => JSON.stringify(rows(length)).replace(/]$/, ',]');
    expect(outputOf(await run({ text: text(8000) }))).toEqual({ value: rows(8000), repaired: 'syntax' });
    expect(errorOf(await run({ text: text(10_000) })).message).toContain('longer than the 250,000 characters');
  });

  test('an AI Eval gives its reasons', async () => {
    const run = await running('ai-eval', { regex: 'Nut', contains: ['Bolt 9999'] }, 'fail');
    expect(outputOf(await run({ text: JSON.stringify(rows(10_000)) })).reasons).toEqual(['The text must match /Nut/.']);
  });

  test('an HTTP Request sends a long list, and keeps the digits of a long id in a long answer', async () => {
    const { api } = await scenario(fresh);
    const { url } = await serve(({ text }, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(`{"rows":${text},"id":12345678901234567890}`),
    );
    const file = line([node('a', 'http', { method: 'POST', url, body: '{{ $json.rows }}' })]);
    const { body } = outputOf(await api.runOnce(file, { rows: rows(10_000) }));
    expect(body).toEqual({ rows: rows(10_000), id: '12345678901234567890' });
  });
});
