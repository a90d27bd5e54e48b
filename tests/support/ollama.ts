import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { TOY_CHAT_TEMPLATE, toyWeights } from './toy-models';

/** A real Ollama of the tests' own, on a port that the system picks, serving one toy model. */
export async function startOllama(program: string, model: 'toy-chat' | 'toy-embed' = 'toy-chat') {
  const home = await mkdtemp(join(tmpdir(), 'millrace-ollama-'));
  const env = (host: string) => ({ NODE_ENV: 'test' as const, HOME: home, OLLAMA_HOST: host, OLLAMA_NO_CLOUD: '1' });
  const child = spawn(program, ['serve'], { env: env('127.0.0.1:0'), stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  let log = '';
  const host = await new Promise<string>((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk;
      const listening = /Listening on (127\.0\.0\.1:\d+)/.exec(log)?.[1];
      if (listening) resolve(listening);
    });
    exited.then(() => reject(new Error(`Ollama did not start:\n${log}`)), reject);
  });

  async function stop() {
    child.kill();
    await exited;
    await rm(home, { recursive: true, force: true });
  }

  try {
    await writeFile(join(home, 'toy.gguf'), toyWeights(model === 'toy-embed'));
    const settings = 'PARAMETER num_thread 1\nPARAMETER temperature 0';
    await writeFile(join(home, 'Modelfile'), `FROM ./toy.gguf\n${settings}\nTEMPLATE """${TOY_CHAT_TEMPLATE}"""\n`);
    await promisify(execFile)(program, ['create', model], { cwd: home, env: env(host) });
  } catch (error) {
    await stop();
    throw error;
  }
  return { host, stop, config: { provider: 'ollama' as const, baseUrl: `http://${host}`, model } };
}
