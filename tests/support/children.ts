import { spawnSync } from 'node:child_process';
import { until } from './app';

/** Sends SIGTERM to the children of a process whose command matches, as soon as there are any. */
export async function endChildren(pid, pattern) {
  const found = () => spawnSync('pgrep', ['-P', `${pid}`, '-f', pattern], { encoding: 'utf8' }).stdout.match(/\d+/g);
  for (const child of await until(found, pattern)) process.kill(Number(child), 'SIGTERM');
}
