import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MillraceError } from '@/lib/errors';
import { parseJson } from '@/lib/json';
import { hasEnded } from '@/lib/services/runs/ended';
import type { RunView } from '@/lib/services/runs/schema';
import { failureOf } from '../run-failure';
import { type Access, needWorkflow, type Server, serverAt } from './server';

/** Shorter than the minute after which proxies close a quiet request. */
const HOLD_SECONDS = 30;
const POLL_MS = 1000;

async function runsPath(target: string, server: Server, force: boolean | undefined): Promise<string> {
  if (target.endsWith('.json')) {
    const { pushed } = await import('./push');
    for await (const { id } of pushed([target], server, force)) return `/workflows/${id}/test-runs`;
  }
  return `/workflows/${/^wf_\w+$/.test(target) ? target : needWorkflow(await server.workflows(), target).id}/runs`;
}

export async function run(target: string, options: Access & { input: string; timeout: string; force?: boolean }) {
  const server = serverAt(options);
  const input = parseJson(options.input === '-' ? await text(process.stdin) : options.input);
  if (input === undefined)
    throw new MillraceError('INVALID_REQUEST', '--input: Give JSON, or - to read it from stdin.');
  const seconds = Number(options.timeout);
  if (!(seconds > 0)) throw new MillraceError('INVALID_REQUEST', '--timeout: Give a number of seconds above 0.');

  const path = await runsPath(target, server, options.force);
  const deadline = Date.now() + seconds * 1000;
  const hold = () => `?wait=${Math.min(Math.max(deadline - Date.now(), 0) / 1000, HOLD_SECONDS)}`;
  let current = await server.call<RunView>('POST', path + hold(), { input, stream: false });
  console.error(`Run ${current.id}`);
  while (!hasEnded(current.status)) {
    if (Date.now() >= deadline)
      throw new MillraceError('RUN_PENDING', `The run is still ${current.status}, and goes on.`);
    if (current.status === 'waiting') await sleep(POLL_MS);
    current = await server.poll(`/runs/${current.id}${hold()}`, current);
  }
  const failure = failureOf(current);
  if (failure) throw failure;
  console.log(JSON.stringify(current.output, null, 2));
}
