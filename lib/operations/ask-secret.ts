import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { MillraceError } from '@/lib/errors';

/**
 * Reads one line from standard input: unseen at a terminal, where a new secret is typed twice, or else from a pipe.
 * An argument would show in the list of processes and in the shell's history.
 */
export async function askSecret(name: string, { isNew = false } = {}): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  const lines = reader[Symbol.asyncIterator]();

  async function ask(prompt: string): Promise<string> {
    if (terminal) process.stderr.write(prompt);
    const { value } = await lines.next();
    if (terminal) process.stderr.write('\n');
    if (value) return value;
    throw new MillraceError('INVALID_INPUT', `No ${name} was given. Type it at a terminal, or pipe it in.`);
  }

  try {
    const secret = await ask(`${isNew ? 'Choose a' : 'Enter the'} ${name}: `);
    if (isNew && terminal && secret !== (await ask('Repeat it: '))) {
      throw new MillraceError('INVALID_INPUT', `The two ${name}s differ. Nothing was changed.`);
    }
    return secret;
  } finally {
    reader.close();
  }
}
