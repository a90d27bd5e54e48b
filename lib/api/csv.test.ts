import { expect, it } from 'vitest';
import { serve } from '@/tests/support/loopback';
import { sendCsv } from './csv';

it('keeps a formula text, also where a spreadsheet splits at semicolons', async () => {
  const { url } = await serve((_, response) =>
    sendCsv(response, 'a.csv', [[['=1+1', 'a;=1+1', -2]], [], [[null, 'b']]]),
  );
  const sent = Buffer.from(await (await fetch(url)).arrayBuffer());
  expect(String(sent)).toBe(`\ufeff'=1+1,"a;=1+1",-2\r\n,b\r\n`);
});
