// The server and the CLI as they ship, each in a process of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { startApp, until } from '../support/app';

vi.setConfig({ testTimeout: 90_000 });

export function launch(program, env, args = [], input = '') {
  const child = spawn(process.execPath, [`dist/${program}.js`, ...args], { env });
  const said = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (said[stream] += chunk));
  child.stdin.on('error', () => {}).end(input);
  const ended = once(child, 'close').then(([code]) => ({ code, ...said }));
  onTestFinished(async () => void (child.kill('SIGKILL') && (await ended)));
  return { child, said, ended };
}

/** Resolves to what the command printed. */
export async function cli(env, args, input) {
  const { code, stdout, stderr } = await launch('cli', env, args, input).ended;
  expect(code, stderr).toBe(0);
  return stdout;
}

/** Resolves to the one line with which the command failed. */
export async function refusal(env, args, input) {
  const { code, stderr } = await launch('cli', env, args, input).ended;
  expect([code, stderr.trim().split('\n').length], stderr).toEqual([1, 1]);
  return stderr;
}

export async function startProcess(env) {
  const server = launch('server', { ...env, PORT: '0', MILLRACE_LOG_LEVEL: 'info' });
  const url = await until(() => /"url":"(.+?)"/.exec(server.said.stderr)?.[1], 'the server');
  return { ...server, url };
}

/** A server in this process on an installation that exists, and a client with one of its keys. */
export async function reopen(env, { apiKey }) {
  const app = await startApp({ MILLRACE_ALLOW_HOSTS: '127.0.0.1', ...env });
  onTestFinished(app.stop);
  return { app, api: app.as({ authorization: `Bearer ${apiKey}` }) };
}

/** A path that is removed with the installation. */
export const beside = (env, name) => join(dirname(env.MILLRACE_DATA_DIR), name);

export const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));

export const download = async (api, { id }) => Buffer.from(await (await api.send('GET', `/files/${id}`)).arrayBuffer());
