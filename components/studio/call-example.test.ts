import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { curlExample } from './call-example';

it('keeps a variable’s name as text when the command is pasted into a shell', () => {
  const name = `it's $(echo run) "here"`;
  const command = curlExample('http://127.0.0.1:3000', 'wf_1', [
    { name, type: 'number' },
    { name: 'spare', type: 'text', optional: true },
  ]);
  const printed = execFileSync('sh', ['-c', command.replace('curl', String.raw`printf '%s\n'`)], { encoding: 'utf8' });
  expect(JSON.parse(printed.trim().split('\n').at(-1))).toEqual({ input: { [name]: 1 } });
});
