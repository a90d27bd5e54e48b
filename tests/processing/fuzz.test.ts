// The small parsers: of replies, statements, schedules, addresses and number formats.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findJson } from '@/lib/ai/reply';
import { ThinkSplitter } from '@/lib/ai/thinking';
import { numberReader } from '@/lib/documents/sheets/number-formats';
import { parseExactly } from '@/lib/exact-json';
import { Pieces } from '@/lib/expression';
import { hostList } from '@/lib/graph/credentials/hosts';
import { mailboxes } from '@/lib/nodes/connect/send-email/addresses';
import { bind } from '@/lib/nodes/connect/sql/bind';
import { readJson } from '@/lib/nodes/processing/output-parser/read';
import { ticksOf, upcoming } from '@/lib/nodes/trigger/schedule/ticks';
import { fuzz, fuzzing, jsonWith, outcomeOf, soup } from '../support/fuzz';

const value = jsonWith(['}', '"]', '\\', '```', "it's", '// no', '/*', '“', '1234567890123456789'], ['a', '}', '"']);

it('finds an object in any prose or fence, and takes no part of one that was cut off', () => {
  const around = fc.constantFrom(['', ''], ['Here [1] is {it}:\n', ' Done.'], ["It's:\n```json\n", '\n```\n{"x": 1}']);
  fuzz(
    500,
    fc.property(value, around, fc.nat(2), fc.nat(), (member, [before, after], indent, cut) => {
      const json = JSON.stringify({ member }, null, indent);
      expect(findJson(before + json + after)?.text).toBe(json);
      expect(JSON.stringify(readJson({ text: before + json + after }).value, null, indent)).toBe(json);
      expect(readJson({ text: before + json.slice(0, cut % json.length) })).toHaveProperty('problem');
    }),
  );
});

it('gives a value or a problem for any reply', () => {
  const reply = soup('{ } [ ] " \' “ ” \\ , : a 1 null None // /* */ ``` ```json <think> </think>');
  fuzz(
    2000,
    fc.property(reply, (text) => {
      const found = findJson(text);
      if (found) expect(JSON.parse(found.text)).toEqual(found.value);
      expect(Object.keys(readJson({ text }))[0]).toMatch(/value|problem/);
    }),
  );
});

it('parts thinking from any reply alike, however it is cut into chunks', () => {
  function parted(chunks) {
    const seen = { reply: '', reasoning: '' };
    const splitter = new ThinkSplitter((channel, piece) => {
      seen[channel] += piece;
    });
    for (const chunk of chunks) splitter.write(chunk);
    splitter.end();
    return seen;
  }
  fuzz(
    1000,
    fc.property(fc.array(soup('<think> </think> < </ <th ink> think > a', 3)), (chunks) => {
      const whole = parted([chunks.join('')]);
      expect([parted(chunks), parted(chunks.join('').split(''))]).toEqual([whole, whole]);
    }),
  );
});

it('keeps every digit of a whole number, and all else as JSON has it', () => {
  fuzz(
    500,
    fc.property(value, fc.bigInt(), fc.double({ noNaN: true, min: -1e15, max: 1e15 }), (other, whole, fraction) => {
      const exact = Number.isSafeInteger(Number(whole)) ? Number(whole) : String(whole);
      const rest = JSON.stringify([other, fraction]);
      expect(JSON.stringify(parseExactly(`[${rest},${whole}]`))).toBe(`[${rest},${JSON.stringify(exact)}]`);
    }),
  );
});

it('reads a text with millions of escapes', () => {
  const text = '\n'.repeat(8_000_000);
  expect(parseExactly(`[${JSON.stringify(text)}, 12345678901234567890]`)).toEqual([text, '12345678901234567890']);
  expect(findJson(`Here: ${JSON.stringify({ text })}`).value).toEqual({ text });
});

it('puts no value into the text of any statement, and has a placeholder for each that it binds', () => {
  const texts = fc.array(soup(`' '' " \` \\ E' $$ $a$ -- # /* */ IN NOT ANY ( ) DATE ::int[] a`, 4), { minLength: 1 });
  const bound = fc.constantFrom('VALUE', ['VALUE', 'VALUE'], [], { a: 'VALUE' }, null);
  fuzz(
    2000,
    fc.property(fc.constantFrom('postgresql', 'mysql'), texts, fc.infiniteStream(bound), (engine, written, values) => {
      const pieces = new Pieces(written, [...values.take(written.length - 1)]);
      const { value: statement } = outcomeOf(() => bind(engine, pieces));
      if (!statement) return;
      expect(statement.text).not.toMatch(/VALUE|\0/);
      expect(statement.text.match(/\?|\$\d+/g) ?? []).toHaveLength(statement.values.length);
    }),
  );
});

it('gives any cron expression its words and rising ticks, or a clear error', async () => {
  const part = fc.constantFrom(...'* * * * * 1 1 2 0 31 */2 */0 1-5 5-1 1,2 L 5L 1#2 1W ? MON feb +1 , -'.split(' '));
  const cron = fc.oneof(
    fc.array(part, { minLength: 5, maxLength: 5 }).map((parts) => parts.join(' ')),
    soup('* @daily @reboot 1 : /'),
  );
  const property = fc.asyncProperty(cron, async (written) => {
    const ticks = await ticksOf({ by: 'cron', cron: written, timeZone: 'Europe/Warsaw' }).catch((error) => {
      expect(error.code).toBe('INVALID_REQUEST');
    });
    if (!ticks) return;
    expect(ticks.words).not.toMatch(/undefined|NaN/);
    const next = upcoming(ticks, 2);
    expect(ticks.latest(next[0], next[1] + 500, 5)).toEqual(next);
  });
  await fc.assert(property, fuzzing(200));
});

it('reads any list of addresses or hosts, and any number format, or says what is wrong', () => {
  const text = soup('a @ b.c < > , ; : " ( ) * *. https:// :80 / [ ] 0 - d h m [h] \\ _');
  fuzz(
    1000,
    fc.property(text, value, fc.double({ noNaN: true, noDefaultInfinity: true }), (written, other, number) => {
      for (const { address } of outcomeOf(() => mailboxes('To', [written])).value ?? [])
        expect(address).toMatch(/^\S+@\S+$/);
      outcomeOf(() => mailboxes('To', { name: other, address: other }));
      const hosts = hostList.safeParse([written]).data;
      if (hosts) expect(hostList.parse(hosts)).toEqual(hosts);
      expect(String(numberReader(written, false)(number))).not.toMatch(/NaN|Infinity/);
    }),
  );
});
