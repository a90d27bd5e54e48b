import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';
import { expect, it } from 'vitest';

const PROGRAM = `
  import { Thread } from './thread';
  const echo = "import { parentPort } from 'node:worker_threads'; parentPort.on('message', () => parentPort.postMessage(1));";
  const thread = new Thread(new URL('data:text/javascript,' + echo), 4, () => new Error('ended'));
  await thread.call('echo');
  thread.call('echo').catch(() => {});
  // The reply is sent while this thread is held.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
  await thread.close();
  console.log('closed');`;

it('keeps the process alive until it has closed, although a reply arrives meanwhile', async () => {
  const stdin = { contents: PROGRAM, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, platform: 'node', format: 'esm', write: false });
  const ran = spawnSync(process.execPath, ['--input-type=module'], { input: outputFiles[0].text, encoding: 'utf8' });
  expect(ran).toMatchObject({ status: 0, stdout: 'closed\n' });
});
