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
