import { Worker } from 'node:worker_threads';
import { MillraceError } from '@/lib/errors';
import { formatBytes, LIMITS } from '@/lib/limits';
import { damaged, tooLarge } from '../errors';
import { type Jobs, OUT_OF_MEMORY, type Outcome, type Reply, type Request } from './protocol';

const memoryBytes = Number(process.argv[2]);

// V8's limit leaves out buffers and WebAssembly, and a busy parser runs no timers. So another thread watches the whole
// process, and also ends it when the server has died.
const WATCHDOG = `setInterval(() => {
  if (process.ppid === ${process.ppid} && process.memoryUsage.rss() <= ${memoryBytes}) return;
  try { require('node:fs').writeSync(2, '${OUT_OF_MEMORY}'); } finally { process.kill(process.pid, 'SIGKILL'); }
}, 25)`;

async function perform(jobs: Jobs, { job, name, input }: Request): Promise<Outcome> {
  try {
    const result = await jobs[job]?.(input as never);
    if (result instanceof Uint8Array) return { bytes: result };
    const json = JSON.stringify(result);
    if (json.length <= LIMITS.valueBytes) return { json };
    throw tooLarge(name, `it gives more than ${formatBytes(LIMITS.valueBytes)} of text`);
  } catch (error) {
    const { code, message, details } = error instanceof MillraceError ? error : damaged(name);
    return { failure: { code, message }, details };
  }
}

const send = (reply: Reply) => process.send?.(reply);

/** Makes this process a parser that does these jobs for the pool that started it. */
export function serve(jobs: Jobs): void {
  new Worker(WATCHDOG, { eval: true }).unref();
  process.on('disconnect', () => process.exit());
  process.on('message', async (request: Request) => {
    send({ ...(await perform(jobs, request)), spent: process.memoryUsage.rss() > memoryBytes / 3 });
  });
  send('ready');
}
